#pragma once

#include "models/tables/topic_tables.h"
#include "widgets/shared/live_page.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace topicscope {

class AgeLabel;
class Banner;
class DataTable;

class TopicsPage : public LivePage {
    Q_OBJECT

public:
    explicit TopicsPage(Workspace& workspace);

    void announce(const QString& message);
    void createTopic();
    /// Lists every topic, with the highest in that column first.
    void rankBy(Field field);
    void showNamespace(const QString& name);
    /// Empty while all namespaces are shown.
    [[nodiscard]] QString chosenNamespace() const;

signals:
    void comparisonRequested(const QStringList& topics);
    void cleanupRequested();
    void topicChosen(const QString& topic);
    void internalShownChanged(bool shown);

protected:
    void refresh() override;

private:
    QLayout* buildTools();
    void listNamespaces();
    void applyFilter();
    void describeRows();

    RowTable<TopicRow>* m_topics;
    DataTable* m_table;
    QLineEdit* m_filter;
    QCheckBox* m_internal;
    QComboBox* m_namespace;
    QStringList m_listed;
    QLabel* m_count;
    Banner* m_banner;
    QLabel* m_sizeNote;
    AgeLabel* m_sizesAge;
};

} // namespace topicscope
