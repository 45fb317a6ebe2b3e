#pragma once

#include "models/cluster/groups.h"
#include "models/pulsar/ledgers.h"
#include "models/pulsar/statistics.h"

namespace topicscope::pulsar {

/// Keyed by the subscription's name within its topic.
using Subscriptions = std::map<QString, Group>;

/// Gathers the subscriptions from a topic's statistics. A partition whose log is not given gets no cursor.
Subscriptions subscriptionsOf(const Topic& topic, const PartitionReplies& replies,
                              const std::map<int, Result<Log>>& logs);

} // namespace topicscope::pulsar
