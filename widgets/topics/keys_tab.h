#pragma once

#include "models/tables/key_tables.h"
#include "widgets/messages/message_context.h"
#include "widgets/shared/time_range.h"

#include <QWidget>

class QButtonGroup;
class QLabel;
class QPushButton;

namespace topicscope {

class Banner;
class DataTable;
class SampleBar;

/// Explains a topic's load, and which partitioners wrote the topic, from a sample of its records.
class KeysTab : public QWidget {
    Q_OBJECT

public:
    explicit KeysTab(MessageContext context);

    /// The topic is sampled once the tab is on screen.
    void setTopic(const QString& topic);
    /// Likewise, that stretch of the topic.
    void setRange(const TimeRange& range);

signals:
    /// `tab` is the lab's tab to open.
    void labRequested(const Diagnosis& diagnosis, const SampleRequest& request, const QString& tab);
    /// `text` is the key as displayed in the topic's key format.
    void keyChosen(const QString& text);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* buildResults();
    void sample();
    void showIdle();
    void present(const Result<SharedDiagnosis>& found, std::shared_ptr<const Codec> codec,
                 std::vector<KeySpreadRow> spread);
    void showKeys();
    void chooseKey(const QString& index);

    MessageContext m_context;
    QString m_topic;
    bool m_unsampled = false;
    SharedDiagnosis m_diagnosis;
    std::shared_ptr<const Codec> m_codec;
    SampleRequest m_request;
    SampleBar* m_bar;
    QPushButton* m_lab;
    QPushButton* m_anotherKey;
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
    Task m_listingKeys;
};

} // namespace topicscope
