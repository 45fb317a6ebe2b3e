#pragma once

#include "models/rates/cluster_summary.h"
#include "models/rates/storage.h"

namespace topicscope {

// What a plan or an election could mend. Each is empty if there is nothing to say.

/// Names a broker that holds far more than the others, and its largest topic, or else a broker that is nearly empty.
/// `evenBelow` is the skew under which the brokers count as even.
QString unevenDisksFinding(const Storage& storage, double evenBelow = 1.25);
QString misplacedLeadersFinding(const ClusterSummary& summary);

} // namespace topicscope
