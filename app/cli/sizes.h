#pragma once

#include "models/cluster/cluster.h"
#include "models/rates/storage.h"

namespace topicscope::cli {

/// Reads the sizes of the metadata's partitions, and warns of those that are unknown or estimated. Blocks.
Storage readSizes(Cluster& cluster, const Metadata& metadata);

} // namespace topicscope::cli
