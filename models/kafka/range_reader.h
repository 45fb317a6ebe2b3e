#pragma once

#include "models/cluster/reader.h"
#include "models/kafka/native.h"

namespace topicscope::kafka {

/// Reads through librdkafka's simple consumer, the only API that needs no group id and so causes no group traffic.
Result<std::unique_ptr<RecordReader>> createReader(ClientSettings connection, Isolation isolation);

} // namespace topicscope::kafka
