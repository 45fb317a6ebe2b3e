#pragma once

#include "models/cluster/reader.h"
#include "models/kafka/native.h"

namespace topicscope::kafka {

/// librdkafka's reader, for message formats 0 and 1, and for connections on which the wire client cannot log in.
Result<std::unique_ptr<RecordReader>> createNativeReader(ClientSettings connection, Isolation isolation);

} // namespace topicscope::kafka
