#pragma once

#include "models/cluster/reader.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

using ReaderFactory = std::function<Result<std::unique_ptr<RecordReader>>()>;

/// Fetches from each partition's leader, on connections of its own. When a read meets message format 0 or 1, a reader
/// from `forOldFormats` carries out the rest of that read.
std::unique_ptr<RecordReader> createWireReader(const wire::SharedWire& client, Isolation isolation,
                                               ReaderFactory forOldFormats);

} // namespace topicscope::kafka
