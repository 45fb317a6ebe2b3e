#pragma once

#include "models/balance/planner.h"
#include "models/tables/partition_table.h"
#include "widgets/shared/live_page.h"
#include "widgets/shared/time_range.h"

namespace topicscope {

class AgeLabel;
class Banner;
class DataTable;
class RateChart;

/// A topic's rate chart above the same numbers as a table.
class PartitionsTab : public LivePage {
    Q_OBJECT

public:
    PartitionsTab(Workspace& workspace, Banner* messages);

    void setTopic(const QString& topic);
    void selectPartition(int partition);
    void showRange(const TimeRange& range);

signals:
    void planRequested(const topicscope::Goal& goal);
    void momentChosen(int partition, const topicscope::TimeRange& sample, bool past);
    void keysRequested(const topicscope::TimeRange& range);

protected:
    void refresh() override;

private:
    void offerActions(Banner* messages);

    QString m_topic;
    RateChart* m_chart;
    RowTable<PartitionRow>* m_partitions;
    DataTable* m_table;
    AgeLabel* m_startsAge;
};

} // namespace topicscope
