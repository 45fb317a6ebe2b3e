#pragma once

#include "models/tables/overview_tables.h"
#include "widgets/shared/live_page.h"

class QLabel;

namespace topicscope {

class AgeLabel;
class Banner;
class ClusterMap;
class DataTable;
class FindingLine;
class StatTile;

class OverviewPage : public LivePage {
    Q_OBJECT

public:
    explicit OverviewPage(Workspace& workspace);

signals:
    void partitionChosen(const QString& topic, int partition);
    void brokerChosen(int broker);
    void balanceRequested();

protected:
    void refresh() override;

private:
    QLayout* buildTables();
    void showFindings(const ClusterSummary& summary);

    StatTile* m_rate;
    StatTile* m_byteRate;
    StatTile* m_brokerCount;
    StatTile* m_topicCount;
    StatTile* m_partitionCount;
    StatTile* m_underReplicated;
    StatTile* m_offline;
    RowTable<BrokerRow>* m_brokers;
    RowTable<HotPartitionRow>* m_hottest;
    DataTable* m_hottestView;
    ClusterMap* m_map;
    QLabel* m_tableNote;
    AgeLabel* m_sizesAge;
    Banner* m_messages;
    FindingLine* m_unevenDisks;
    FindingLine* m_misplacedLeaders;
    /// The sizes that `m_unevenDisks` speaks of.
    std::weak_ptr<const Storage> m_judged;
};

} // namespace topicscope
