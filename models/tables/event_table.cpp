#include "models/tables/event_table.h"

#include "models/report/report.h"

#include <ranges>

namespace topicscope {

std::vector<EventRow> eventRows(const std::vector<Event>& events, qint64 fromMs, qint64 toMs)
{
    std::vector<EventRow> rows;
    for (const Event& event : std::views::reverse(events)) {
        if (event.ms >= fromMs && event.ms <= toMs) {
            rows.push_back({event});
        }
    }
    return rows;
}

std::vector<Column<EventRow>> eventColumns()
{
    using Row = EventRow;
    const auto kindCell = [](const Row& row) {
        return Cell{row.event.title(), row.event.kind == EventKind::ProblemOpened ? Tone::Warning : Tone::Normal};
    };
    return {{.title = "Time",
             .width = 19,
             .cell = [](const Row& row) { return Cell{reportTime(row.event.ms)}; },
             .number = [](const Row& row) { return static_cast<double>(row.event.ms); },
             .align = Qt::AlignLeft},
            {"Kind", 15, kindCell},
            sentenceColumn<Row>("What happened", -45, [](const Row& row) { return row.event.text; }),
            sentenceColumn<Row>("Detail", -25, [](const Row& row) { return row.event.detail; })};
}

} // namespace topicscope
