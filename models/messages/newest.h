#pragma once

#include "models/messages/planned_range.h"

namespace topicscope {

/// Returns, for each range, the first offset in its log with this timestamp or a later one. Negative if unknown.
using OffsetsByTime = std::function<std::vector<std::int64_t>(std::int64_t timestamp)>;

/// Narrows the ranges to the `count` records that have the latest timestamps. Offsets have gaps and timestamps are out
/// of order, so this reads backwards from each range's end until it has seen enough. An unreadable range is kept, with
/// its error, so that the later read reports it.
///
/// `offsetsByTime` then shows whether a newer record lies further back. It is null if an offset may hold any number of
/// records. Returns the number of ranges in which such a record lies too far back to be read.
int keepNewest(RecordReader& reader, std::vector<PlannedRange>& ranges, std::int64_t count,
               const OffsetsByTime& offsetsByTime, const std::stop_token& stop);

} // namespace topicscope
