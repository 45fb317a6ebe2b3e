#pragma once

#include "models/problems/group_checks.h"

namespace topicscope {

/// Finds unread records that have been deleted, or soon will be. The partitions are those of one topic, and `behind`
/// tells that the group's lag on it is a problem already.
void checkRetention(const WatchedGroup& group, std::span<const PartitionLag> partitions, bool behind,
                    const GroupSurroundings& surroundings, Findings& findings);

} // namespace topicscope
