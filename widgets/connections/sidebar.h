#pragma once

#include "models/tables/topic_tables.h"
#include "widgets/shared/live_page.h"

class QButtonGroup;

namespace topicscope {

class DataTable;

/// The pages of a cluster, and below them its topics.
class Sidebar : public LivePage {
    Q_OBJECT

public:
    Sidebar(ClusterMonitor& monitor, const QStringList& pages);

    /// Each shows where the user is, without a signal.
    void markPage(int page);
    void markTopic(const QString& topic);
    void setInternalShown(bool shown);

signals:
    void pageChosen(int page);
    void topicChosen(const QString& topic);

protected:
    void refresh() override;

private:
    void restoreMark();

    QButtonGroup* m_pages;
    RowTable<TopicRow>* m_topics;
    DataTable* m_list;
    QString m_marked;
};

} // namespace topicscope
