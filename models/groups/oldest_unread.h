#pragma once

#include "models/groups/group_lag.h"

namespace topicscope {

/// What lies between a group's commit and the end of one partition.
struct OldestUnread {
    enum class Kind {
        Unknown,
        Record,
        /// Only transaction markers, aborted records and compacted gaps.
        Nothing,
        /// Nothing that a committed read may see, until a transaction ends.
        OpenTransaction,
    };

    Kind kind = Kind::Unknown;
    /// Milliseconds since the epoch. Negative if unknown.
    std::int64_t timestamp = noTimestamp;
};

/// Reads the first record at each commit. Each partition must have a known lag. Returns one result for each partition,
/// in the order given. Blocks for a few seconds at most.
std::vector<OldestUnread> readOldestUnread(Cluster& cluster, const Metadata& metadata,
                                           const std::vector<PartitionLag>& partitions, const std::stop_token& stop);

} // namespace topicscope
