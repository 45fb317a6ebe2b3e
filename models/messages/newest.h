#pragma once

#include "models/cluster/reader.h"

namespace topicscope {

/// Narrows the ranges to the newest `count` records overall, by timestamp. Offsets have gaps, so this reads backwards
/// from each range's end until it has seen enough. An unreadable range is kept, so that the later read reports the
/// error. With `batched`, an offset may hold any number of records.
void keepNewest(RecordReader& reader, std::vector<OffsetRange>& ranges, std::int64_t count, bool batched,
                const std::stop_token& stop);

} // namespace topicscope
