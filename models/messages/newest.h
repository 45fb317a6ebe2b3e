#pragma once

#include "models/cluster/reader.h"

namespace topicscope {

/// Narrows the ranges to the newest `count` records of all of them together, by timestamp. Offsets have holes, so this
/// reads backwards from each end until it has seen enough. A range that cannot be read is left to fail again later.
/// With `batched`, an offset may stand for any number of records.
void keepNewest(RecordReader& reader, std::vector<OffsetRange>& ranges, std::int64_t count, bool batched,
                const std::stop_token& stop);

} // namespace topicscope
