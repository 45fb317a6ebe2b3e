#pragma once

#include "models/cluster/reader.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

/// Whether a topic's cleanup.policy includes compaction. True if the policy cannot be read. Blocks.
using MayBeCompacted = std::function<bool(const QString& topic, const std::stop_token&)>;

/// Fetches from each partition's leader, on connections of its own.
std::unique_ptr<RecordReader> createWireReader(const wire::SharedWire& client, Isolation isolation,
                                               MayBeCompacted mayBeCompacted);

} // namespace topicscope::kafka
