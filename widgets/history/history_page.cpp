#include "widgets/history/history_page.h"

#include "models/history/history_reader.h"
#include "widgets/problems/report_actions.h"
#include "widgets/problems/watch_dialog.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/history_plot.h"

namespace topicscope {
namespace {

/// Reads the sum over all brokers.
HistoryPlot::Content clusterContent(const QString& path, Measure measure, const TimeRange& range)
{
    const bool size = measure == Measure::BrokerSize;
    HistoryPlot::Content content{.unit = size ? "bytes" : "msg/s",
                                 .inBytes = size,
                                 .lines = {{size ? "Size of all logs" : "Written to all topics", size ? 2 : 0}},
                                 .range = range};
    // The page's banner reports a history that cannot be read.
    for (const auto& [ms, value] :
         readSeries(path, measure, {}, range.fromMs, range.toMs).value_or(RecordedSeries()).line(true)) {
        content.times.push_back(ms / 1000.0);
        content.lines.front().values.push_back(value);
    }
    content.recordedCount = content.times.size();
    return content;
}

} // namespace

HistoryPage::HistoryPage(Workspace& workspace)
    : LivePage(workspace), m_range(new TimeRangeBar("historyRange", {3600, 6 * 3600, 86'400, 7 * 86'400},
                                                    [this] { return m_range->range(); })),
      m_problem(new Banner("historyProblem", false)), m_messages(new Banner("historyBanner")),
      m_status(ui::shrinkable(ui::mutedLabel({}, "historyStatus"))),
      m_traffic(new HistoryPlot("The cluster's traffic over time", 0)),
      m_size(new HistoryPlot("The cluster's size over time", 0)), m_events(new RowTable(eventColumns())),
      m_table(new DataTable("events", "Events", m_events))
{
    follow({&workspace.history()});
    QPushButton* settings = ui::button("Settings…", "historySettings", "segment");
    QPushButton* report = reportButton(workspace, m_messages, [this] {
        return ReportRequest{.fromMs = m_range->range().fromMs, .toMs = m_range->range().toMs};
    });
    QWidget* charts = ui::card(ui::row({{m_traffic, 1}, {m_size, 1}}), 3);
    charts->setFixedHeight(fontMetrics().height() * 12);
    const QString hint =
        "Select an event to read it in full. Double-click an event to open its group, or its topic at that time.";
    QLabel* selected = ui::shrinkable(ui::note(hint, "selectedEvent"));
    m_table->setEmptyText("No events were seen in this time range.");
    ui::fill(this, ui::column({ui::row({ui::heading("History", 1.4), {m_status, 1}, m_range, settings, report}),
                               m_problem,
                               m_messages,
                               charts,
                               m_table->addFilterBox("eventFilter", "Filter events"),
                               {m_table, 1},
                               selected}));
    selected->setTextInteractionFlags(Qt::TextSelectableByMouse);
    connect(m_table, &DataTable::selectedKeyChanged, this, [this, selected, hint](const QString& key) {
        const EventRow* row = m_events->find(key);
        selected->setText(row ? row->event.text + '\n' + row->event.detail : hint);
    });
    charts->setVisible(!workspace.history().path().isEmpty());
    connect(m_range, &TimeRangeBar::chosen, this, &HistoryPage::refresh);
    connect(settings, &QPushButton::clicked, this, [this] {
        connect(new WatchDialog(this, this->workspace()), &QDialog::accepted, this, &HistoryPage::refresh);
    });
    connect(m_table, &DataTable::keyActivated, this, [this](const QString& key) {
        if (const EventRow* row = m_events->find(key)) {
            emit eventChosen(Event(row->event));
        }
    });
}

void HistoryPage::refresh()
{
    const TimeRange range = m_range->range();
    m_events->setRows(eventRows(workspace().history().events(), range.fromMs, range.toMs));
    showRecording();
    loadCharts();
}

void HistoryPage::showRecording()
{
    const HistoryRecorder& history = workspace().history();
    QString status = history.recordedElsewhere() ? "Another Topicscope is recording." : "Recording.";
    if (history.path().isEmpty()) {
        status = "Not recorded.";
        m_problem->showMessage(
            Tone::Normal, "Only a saved connection keeps a history.",
            "These are the events since this connection was opened. A topic's chart still shows its past "
            "rates.");
    } else if (history.error()) {
        status = "Not recording.";
        m_problem->showError(*history.error(), Tone::Warning);
    } else {
        status = workspace().problems().settings().history ? status : "Recording is turned off.";
        m_problem->hide();
    }
    ui::showCell(m_status, {status, Tone::Muted, history.path()});
}

void HistoryPage::loadCharts()
{
    m_loading.run(
        [path = workspace().history().path(), range = m_range->range()](const std::stop_token&) {
            return std::pair(clusterContent(path, Measure::BrokerRate, range),
                             clusterContent(path, Measure::BrokerSize, range));
        },
        [this](std::pair<HistoryPlot::Content, HistoryPlot::Content> contents) {
            contents.first.events = contents.second.events =
                workspace().history().eventsOf({}, {}, contents.first.range->fromMs);
            m_traffic->setContent(std::move(contents.first));
            m_size->setContent(std::move(contents.second));
        });
}

} // namespace topicscope
