#pragma once

#include "models/cluster/metadata.h"
#include "models/messages/planned_range.h"

#include <map>

namespace topicscope {

/// A record's place in its partition, in a form that holds between connections: an offset, or the parts of a message
/// id.
struct LogMark {
    /// Negative for an offset.
    std::int64_t ledger = -1;
    std::int64_t entry = 0;
    int batchIndex = -1;

    static LogMark of(const RecordView& record);
    static LogMark ofOffset(std::int64_t offset) { return {.entry = offset}; }

    [[nodiscard]] bool isOffset() const { return ledger < 0; }
    /// The first place after this one.
    [[nodiscard]] LogMark next() const;
    [[nodiscard]] QString text() const;
    auto operator<=>(const LogMark&) const = default;
};

/// The chosen records from `first` to `last`, both included.
struct MarkSpan {
    LogMark first;
    LogMark last;

    bool operator==(const MarkSpan&) const = default;
};

/// How far a copy has come in one partition of its source.
struct PartitionProgress {
    /// Empty if the cluster has no topic ids.
    QString topicId;
    /// What has not been tried yet. Its end is the one that the copy began with.
    MarkSpan untried;
    /// As in a PlannedRange.
    RecordAge oldest;
    /// Records before `untried` that must be sent again, in order.
    std::vector<MarkSpan> owed;
    /// Records that the destination may hold twice once the copy is through.
    std::vector<MarkSpan> doubtful;

    [[nodiscard]] bool hasUntried() const { return untried.first <= untried.last; }
    /// All that is yet to be delivered.
    [[nodiscard]] std::vector<MarkSpan> remaining() const;
};

struct CopyProgress {
    std::map<TopicPartition, PartitionProgress> partitions;
    /// The records that have been tried, each counted once.
    std::int64_t tried = 0;
    /// True while records may be on their way that this does not account for.
    bool underWay = false;
    /// True if a run ended while under way, so that `doubtful` is wider than what can really be there twice.
    bool wasKilled = false;

    /// How the records are placed, and how they are altered, as CopyRequest puts it.
    QString placement;
    QString alterations;
    /// The id of each topic that has been sent to. Empty where the cluster has no ids.
    QMap<QString, QString> destinationIds;
    /// The first few places where records were passed over for good, a line each with the cause.
    QStringList gaps;

    [[nodiscard]] bool finished() const;
    /// Whether anything may have been sent, and something is left.
    [[nodiscard]] bool resumable() const { return (tried > 0 || wasKilled) && !finished(); }
    /// A line for each partition that has any, such as "orders, partition 2: offsets 40–99".
    [[nodiscard]] QStringList remainingLines() const;
    [[nodiscard]] QStringList doubtfulLines() const;
};

} // namespace topicscope
