#pragma once

#include "models/tables/overview_tables.h"
#include "widgets/shared/live_page.h"

class QLabel;

namespace topicscope {

class ClusterHeatMap;
class DataTable;
class StatTile;

class OverviewPage : public LivePage {
    Q_OBJECT

public:
    explicit OverviewPage(Workspace& workspace);

signals:
    void partitionChosen(const QString& topic, int partition);

protected:
    void refresh() override;

private:
    StatTile* m_rate;
    StatTile* m_brokerCount;
    StatTile* m_topicCount;
    StatTile* m_partitionCount;
    StatTile* m_underReplicated;
    StatTile* m_offline;
    RowTable<BrokerRow>* m_brokers;
    RowTable<HotPartitionRow>* m_hottest;
    DataTable* m_hottestView;
    ClusterHeatMap* m_heatMap;
    QLabel* m_hottestTitle;
};

} // namespace topicscope
