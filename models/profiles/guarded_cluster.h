#pragma once

#include "models/profiles/activity_log.h"
#include "models/profiles/profile.h"

namespace topicscope {

/// The cluster behind the profile's read-only switch, with every change noted in the log. Each connection goes through
/// this, so no page or command can get round either.
std::shared_ptr<Cluster> guard(std::shared_ptr<Cluster> cluster, const Profile& profile,
                               const ActivityLog& log = ActivityLog());

} // namespace topicscope
