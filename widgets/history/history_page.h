#pragma once

#include "models/tables/event_table.h"
#include "widgets/shared/live_page.h"
#include "widgets/shared/time_range.h"

class QLabel;

namespace topicscope {

class Banner;
class DataTable;
class HistoryPlot;

/// What happened on the cluster over a stretch of time: its traffic, its size and its events.
class HistoryPage : public LivePage {
    Q_OBJECT

public:
    explicit HistoryPage(Workspace& workspace);

signals:
    void eventChosen(const topicscope::Event& event);

protected:
    void refresh() override;

private:
    void showRecording();
    void loadCharts();

    TimeRangeBar* m_range;
    Banner* m_problem;
    Banner* m_messages;
    QLabel* m_status;
    HistoryPlot* m_traffic;
    HistoryPlot* m_size;
    RowTable<EventRow>* m_events;
    DataTable* m_table;
    Task m_loading;
};

} // namespace topicscope
