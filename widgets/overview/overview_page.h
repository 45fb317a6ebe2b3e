#pragma once

#include "models/tables/overview_tables.h"
#include "widgets/problems/remedies.h"
#include "widgets/shared/live_page.h"

class QLabel;

namespace topicscope {

class AgeLabel;
class Banner;
class ClusterMap;
class DataTable;
class StatTile;

class OverviewPage : public LivePage {
    Q_OBJECT

public:
    explicit OverviewPage(Workspace& workspace);

signals:
    void partitionChosen(const QString& topic, int partition);
    void brokerChosen(int broker);
    /// For the topics, with the highest in that column first.
    void rankingRequested(topicscope::Field field);
    /// `messages` is for the outcome of a change.
    void remedyChosen(topicscope::Remedy remedy, const topicscope::Problem& problem, topicscope::Banner* messages);

protected:
    void refresh() override;

private:
    QLayout* buildTables();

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
};

} // namespace topicscope
