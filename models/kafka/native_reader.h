#pragma once

#include "models/cluster/reader.h"
#include "models/kafka/native.h"

namespace topicscope::kafka {

/// librdkafka's reader, for connections on which the wire client cannot be used.
Result<std::unique_ptr<RecordReader>> createNativeReader(ClientSettings connection, Isolation isolation);

} // namespace topicscope::kafka
