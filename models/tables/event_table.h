#pragma once

#include "models/history/events.h"
#include "models/tables/row_table.h"

namespace topicscope {

struct EventRow {
    Event event;

    [[nodiscard]] QString key() const
    {
        return QString("%1 %2 ").arg(event.ms).arg(static_cast<int>(event.kind)) + event.id + event.text;
    }
};

/// The events of that time, newest first.
std::vector<EventRow> eventRows(const std::vector<Event>& events, qint64 fromMs, qint64 toMs);
std::vector<Column<EventRow>> eventColumns();

} // namespace topicscope
