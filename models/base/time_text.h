#pragma once

#include "models/base/error.h"

#include <cstdint>

namespace topicscope {

/// Parses ISO 8601, to any precision from the day on, or milliseconds since the epoch.
/// `zone` applies if the text names no zone.
Result<std::int64_t> parseTime(const QString& text, Qt::TimeSpec zone);
/// Formats a time to the millisecond, such as "2025-03-31 14:05:00.000".
QString timeText(std::int64_t ms, Qt::TimeSpec zone);

} // namespace topicscope
