#pragma once

#include "models/groups/lag_history.h"

namespace topicscope {

/// Why the lag does not shrink, and where it gathers. Of one topic, or of all for an empty name. Empty for a group that
/// keeps up or catches up.
QString lagCause(const GroupLag& lag, const Pace& pace, const QString& topic, const Dialect& dialect);

} // namespace topicscope
