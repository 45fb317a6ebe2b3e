#pragma once

#include "models/cluster/cluster.h"

namespace topicscope {

/// How far a group has read one partition.
struct PartitionLag {
    enum class Status {
        Known,
        NoCommit,
        /// The commit or the log's end could not be read.
        Unknown,
        /// The commit lies before the oldest record or past the end, so auto.offset.reset decides where it goes on.
        OutOfRange,
    };

    TopicPartition place;
    Status status = Status::Unknown;
    std::int64_t committed = unknownOffset;
    std::int64_t start = unknownOffset;
    std::int64_t end = unknownOffset;

    /// An index into the group's members.
    std::optional<int> member;
    /// How many members read it.
    int readers = 0;
    /// Of a subscription.
    std::optional<Cursor> cursor;
    /// The broker's reason for an unknown commit or end. Null if it gave none.
    std::shared_ptr<const Error> cause;

    [[nodiscard]] std::optional<std::int64_t> lag() const;
    /// The marker that ends a transaction takes an offset, which a consumer need not commit past.
    [[nodiscard]] bool maybeMarker() const { return !cursor && lag() == 1; }
    /// Records may be waiting, and how many is not known.
    [[nodiscard]] bool isHole() const { return status != Status::Known && (status != Status::NoCommit || start < end); }
    /// What a lag that is no plain number means. Empty for one that is.
    [[nodiscard]] QString explanation() const;
};

/// In the order of the values: for people, and for the command line.
inline const QStringList lagStatusTitles{"known", "no commit", "unknown", "out of range"};
inline const QStringList lagStatusNames{"known", "no-commit", "unknown", "out-of-range"};

inline const QString markerExplanation =
    "A lag of 1 may be only a transaction marker, which takes an offset but is no record.";

struct LagTotal {
    std::int64_t sum = 0;
    int known = 0;
    int holes = 0;
    int maybeMarkers = 0;
    /// An estimate of the records beyond one for each offset.
    double batched = 0;

    void add(const PartitionLag& partition);
    [[nodiscard]] bool complete() const { return holes == 0; }
    /// "1,200", or "≥ 1,200, incomplete".
    [[nodiscard]] QString text() const;
};

struct GroupLag {
    Group group;
    /// Every partition of each topic that the group has a commit on or is assigned, in order.
    std::vector<PartitionLag> partitions;
    /// Why the commits are unknown.
    std::optional<Error> error;
    Clock::time_point time;

    /// Of one topic, or of all for an empty name.
    [[nodiscard]] LagTotal total(const QString& topic = {}) const;
    [[nodiscard]] QStringList topics() const;
};

/// Such as "orders: 0–5; clicks: 2".
QString assignmentText(const std::vector<TopicPartition>& assignment);

/// Such as "34% in 98 ranges: 1–212, …". Empty for a member that has none.
QString hashRangesText(const GroupMember& member);

/// One result for each group, in their order. Blocks.
std::vector<Result<GroupLag>> readLags(Cluster& cluster, const Metadata& metadata, const QStringList& groups,
                                       const std::stop_token& stop);

} // namespace topicscope
