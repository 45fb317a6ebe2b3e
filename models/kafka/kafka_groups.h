#pragma once

#include "models/cluster/groups.h"
#include "models/kafka/native.h"

namespace topicscope::kafka {

/// The client must outlive the result.
std::unique_ptr<GroupAdmin> createGroupAdmin(rd_kafka_t* client);

} // namespace topicscope::kafka
