#pragma once

#include "models/cluster/cluster.h"

#include <functional>

namespace topicscope {

/// Called on the connecting thread, for each connection step that succeeds.
using StepListener = std::function<void(const QString&)>;

/// What a short-lived caller is about to do, so that connecting can leave out round trips or overlap with them.
struct Purpose {
    /// The first metadata is all that it needs.
    bool listsOnly = false;
    /// The topic that it will send to with `sendingSettings`. Empty if none.
    QString sendsTo;
};

/// What a back end returns once it has reached its cluster.
struct Contact {
    std::shared_ptr<Cluster> cluster;
    /// The metadata read while connecting, without details.
    Metadata metadata;
    /// Problems that did not prevent connecting, such as one unreachable broker among several.
    std::vector<Error> warnings;
};

} // namespace topicscope
