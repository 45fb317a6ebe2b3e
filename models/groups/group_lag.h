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
        /// The commit is before the oldest record or past the end, so auto.offset.reset decides where the group
        /// resumes.
        OutOfRange,
    };

    TopicPartition place;
    Status status = Status::Unknown;
    std::int64_t committed = unknownOffset;
    std::int64_t start = unknownOffset;
    std::int64_t end = unknownOffset;

    /// An index into the group's members.
    std::optional<int> member;
    /// How many members read the partition.
    int readers = 0;
    /// Set only for a subscription.
    std::optional<Cursor> cursor;
    /// Set only for a share group whose broker counts the lag.
    std::optional<std::int64_t> reportedLag;
    /// The broker's error for an unknown commit or end. Null if the broker reported no error.
    std::shared_ptr<const Error> cause;

    [[nodiscard]] std::optional<std::int64_t> lag() const;
    /// The marker that ends a transaction takes an offset, which a consumer need not commit past.
    [[nodiscard]] bool maybeMarker() const { return !cursor && lag() == 1; }
    /// Whether the partition may have unread records whose number is unknown.
    [[nodiscard]] bool isHole() const { return status != Status::Known && (status != Status::NoCommit || start < end); }
    /// Whether records at and after the commit have been deleted.
    [[nodiscard]] bool isOvertaken() const { return status == Status::OutOfRange && committed < start; }
    /// Explains a lag that is not a plain number. Empty otherwise.
    [[nodiscard]] QString explanation() const;
};

/// Status names in enum order: titles for display, and names for the command line.
inline const QStringList lagStatusTitles{"known", "no commit", "unknown", "out of range"};
inline const QStringList lagStatusNames{"known", "no-commit", "unknown", "out-of-range"};

inline const QString markerExplanation =
    "A lag of 1 may be only a transaction marker, which takes up an offset but is not a record.";

struct LagTotal {
    std::int64_t sum = 0;
    int known = 0;
    int holes = 0;
    int maybeMarkers = 0;
    /// The estimated extra records in batches, beyond one record per offset.
    double batched = 0;
    /// The offsets that remain in the partitions whose commit has been overtaken. They are not part of `sum`.
    std::int64_t overtaken = 0;

    void add(const PartitionLag& partition);
    /// Does not fall when retention overtakes a commit, as `sum` does.
    [[nodiscard]] std::int64_t unread() const { return sum + overtaken; }
    [[nodiscard]] bool unreadIsKnown() const { return known > 0 || overtaken > 0; }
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

    /// Sums the lag of a topic, or of all topics if `topic` is empty.
    [[nodiscard]] LagTotal total(const QString& topic = {}) const;
    [[nodiscard]] QStringList topics() const;
};

/// Such as "orders: 0–5; clicks: 2".
QString assignmentText(const std::vector<TopicPartition>& assignment);

/// Such as "34% in 98 ranges: 1–212, …". Empty if the member has no hash ranges.
QString hashRangesText(const GroupMember& member);

/// Returns a result for each group, in the order of `groups`. Blocks.
std::vector<Result<GroupLag>> readLags(Cluster& cluster, const Metadata& metadata, const QStringList& groups,
                                       const std::stop_token& stop);

} // namespace topicscope
