#pragma once

#include "models/balance/planner.h"
#include "models/tables/broker_tables.h"
#include "widgets/shared/live_page.h"

class QButtonGroup;
class QLabel;

namespace topicscope {

class AgeLabel;
class Banner;
class DataTable;
class HistoryPlot;
class StatTile;

/// One broker: its load over time, its partitions, its log directories and its configs.
class BrokerPage : public LivePage {
    Q_OBJECT

public:
    explicit BrokerPage(Workspace& workspace);

    void showBroker(int broker);
    [[nodiscard]] int broker() const { return m_broker; }

signals:
    void partitionChosen(const QString& topic, int partition);
    void planRequested(const topicscope::Goal& goal);

protected:
    void refresh() override;

private:
    QWidget* buildChart();
    QWidget* buildTabs();
    QWidget* buildConfigs();
    void showFigures();
    void showChart();
    void showReplicas();

    int m_broker = -1;
    QLabel* m_title;
    QLabel* m_facts;
    AgeLabel* m_sizesAge;
    Banner* m_problem;
    Banner* m_messages;
    StatTile* m_size;
    StatTile* m_free;
    StatTile* m_growth;
    StatTile* m_untilFull;
    StatTile* m_leaders;
    StatTile* m_rate;
    HistoryPlot* m_chart;
    QButtonGroup* m_units = nullptr;
    RowTable<ReplicaRow>* m_replicas;
    DataTable* m_replicaTable;
    RowTable<DirRow>* m_dirs;
    DataTable* m_dirTable;
    Clock::time_point m_nextRows;
    Task m_listing;
};

} // namespace topicscope
