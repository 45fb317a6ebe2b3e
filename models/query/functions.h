#pragma once

#include "models/query/sqlite.h"

namespace topicscope::sql {

/// What the functions on times count from.
struct TimeBasis {
    std::int64_t nowMs = 0;
    Qt::TimeSpec zone = Qt::LocalTime;

    /// The value of `millis(text)` or of `ago(text)`.
    [[nodiscard]] Result<std::int64_t> valueOf(const QString& function, const QString& text) const;
};

/// Adds millis, ago, time_text and REGEXP. Replaces ->, ->> and json_extract by functions that give NULL for text that
/// is not JSON, since one bad record must not end a query. `basis` must outlive the connection.
void addFunctions(sqlite3* connection, TimeBasis& basis);

} // namespace topicscope::sql
