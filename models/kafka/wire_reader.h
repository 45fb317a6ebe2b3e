#pragma once

#include "models/cluster/reader.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

/// Fetches from each partition's leader, on connections of its own.
std::unique_ptr<RecordReader> createWireReader(const wire::SharedWire& client, Isolation isolation);

} // namespace topicscope::kafka
