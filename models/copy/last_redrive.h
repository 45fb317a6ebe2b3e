#pragma once

#include "models/cluster/activity_log.h"
#include "models/copy/copy.h"

namespace topicscope {

/// The newest entry of the activity log in which these dead letters were sent to the same cluster. Reads a file.
std::optional<Activity> lastRedrive(const CopyRequest& request);

} // namespace topicscope
