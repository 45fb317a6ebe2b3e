#pragma once

#include "models/tables/key_tables.h"
#include "widgets/messages/message_context.h"

#include <QWidget>

class QButtonGroup;
class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;

namespace topicscope {

class Banner;
class DataTable;

/// Explains a topic's load, and which partitioners wrote the topic, from a sample of its records.
class KeysTab : public QWidget {
    Q_OBJECT

public:
    explicit KeysTab(MessageContext context);

    /// The topic is sampled once the tab is on screen.
    void setTopic(const QString& topic);

signals:
    void labRequested(const Diagnosis& diagnosis);
    /// `text` is the key as displayed in the topic's key format.
    void keyChosen(const QString& text);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* buildResults();
    void sample();
    void setSampling(bool sampling);
    void present(const Result<SharedDiagnosis>& found, std::shared_ptr<const Codec> codec,
                 std::vector<KeySpreadRow> spread);
    void showKeys();
    void chooseKey(const QString& index);

    MessageContext m_context;
    QString m_topic;
    bool m_unsampled = false;
    SharedDiagnosis m_diagnosis;
    std::shared_ptr<const Codec> m_codec;
    QComboBox* m_stretch;
    QPushButton* m_sample;
    QPushButton* m_lab;
    QLabel* m_extent;
    QProgressBar* m_progress;
    Banner* m_problem;
    Banner* m_cause;
    Banner* m_writers;
    QLabel* m_figures;
    QLabel* m_keysTitle;
    QPushButton* m_everyPartition;
    QButtonGroup* m_listing = nullptr;
    RowTable<KeySpreadRow>* m_spread;
    DataTable* m_spreadTable;
    RowTable<HotKeyRow>* m_keys;
    DataTable* m_keysTable;
    QWidget* m_results;
    Task m_task;
    Task m_listingKeys;
};

} // namespace topicscope
