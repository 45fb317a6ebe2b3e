#pragma once

#include "models/groups/group_progress.h"
#include "models/groups/lag_history.h"

namespace topicscope {

/// A group that is read again and again.
struct WatchedGroup {
    /// Holds only what the listing told, until the group has been read. Its time is when it was read.
    GroupLag lag;
    bool read = false;
    LagHistory history;
    GroupProgress progress;
};

} // namespace topicscope
