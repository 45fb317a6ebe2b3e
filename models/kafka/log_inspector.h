#pragma once

#include "models/cluster/log_dirs.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

std::unique_ptr<LogInspector> createLogInspector(wire::SharedWire client);

} // namespace topicscope::kafka
