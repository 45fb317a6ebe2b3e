#pragma once

#include "models/cluster/groups.h"
#include "models/kafka/wire/client.h"

/// Lists and describes consumer groups, of the classic protocol and of the new one. Each call blocks.
namespace topicscope::kafka {

/// Asks every broker.
Result<GroupList> listGroups(wire::Client& client, const std::stop_token& stop);
/// Returns one result for each group. Asks only this coordinator, and only once.
std::vector<Result<Group>> describeGroups(wire::Channel& coordinator, const QStringList& groups,
                                          const std::stop_token& stop);
/// Returns one result for each group, in the order given. A group that does not exist is no share group.
std::vector<Result<bool>> areShareGroups(wire::Channel& coordinator, const QStringList& groups,
                                         const std::stop_token& stop);

} // namespace topicscope::kafka
