#pragma once

#include "models/cluster/groups.h"
#include "models/kafka/native.h"

namespace topicscope::kafka {

std::unique_ptr<SampleConsumers> createSampleConsumers(const ClientSettings& connection);

} // namespace topicscope::kafka
