#pragma once

#include "models/groups/lag_history.h"

namespace topicscope {

/// Explains why the lag is not shrinking, and where it is concentrated. An empty `topic` means all topics. Returns an
/// empty string if the group is keeping up or catching up.
QString lagCause(const GroupLag& lag, const Pace& pace, const QString& topic, const Dialect& dialect);
/// Names the partition, the member or the consumer that holds clearly more than its share of the lag. Empty if none
/// does.
QString lagHolders(const GroupLag& lag, const QString& topic, const Dialect& dialect);

} // namespace topicscope
