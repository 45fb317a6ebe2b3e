#pragma once

#include "models/base/load.h"
#include "models/cluster/log_dirs.h"

namespace topicscope {

/// By default, no move fills its target's disk beyond this.
constexpr int defaultDiskPercent = 80;

/// A new list of replicas for one partition.
struct Move {
    TopicPartition place;
    /// Empty in a plan from another tool, until the plan has been checked.
    std::vector<int> before;
    std::vector<int> after;
    std::int64_t size = unknownSize;
    double bytesRate = unknownNumber;

    /// The brokers that must copy the partition. A move without any only reorders or drops replicas.
    [[nodiscard]] std::vector<int> added() const;
    [[nodiscard]] std::int64_t bytesToCopy() const;
    /// Such as "1,2 → 3,2".
    [[nodiscard]] QString route() const;
};

struct Plan {
    /// Empty in a plan from another tool.
    QString clusterId;
    /// No partition is here twice, and any subset of the moves obeys the hard rules too.
    std::vector<Move> moves;
    /// What the user should know, such as why a goal is not met. Each is a few sentences.
    QStringList notes;
    /// False if replicas that the goal requires to move have to stay.
    bool complete = true;
    /// The brokers that must be empty afterwards.
    std::vector<int> drained;

    /// The plan that undoes this one.
    [[nodiscard]] Plan rollback() const;
};

/// The bytes that a broker may still receive. Negative if it is past the limit, and very large if its disk is unknown.
std::int64_t roomOnDisk(std::int64_t totalBytes, std::int64_t freeBytes, int diskPercent);
/// Such as "orders:3" or "orders:3 and 11 other partitions".
QString placesText(const std::vector<TopicPartition>& places);

} // namespace topicscope
