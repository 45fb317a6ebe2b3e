#pragma once

#include "models/groups/group_lag.h"

/// The three views of `groups --describe`, each as a table or as JSON lines.
namespace topicscope::cli {

void printGroupOffsets(const GroupLag& lag, bool json);
void printGroupMembers(const Group& group, bool json);
void printGroupState(const Group& group, bool json);

} // namespace topicscope::cli
