#pragma once

#include "models/cluster/cluster.h"
#include "models/messages/planned_range.h"
#include "models/messages/scan_request.h"

#include <QHash>

#include <map>
#include <set>

namespace topicscope {

/// A ScanRequest resolved to offset ranges at one moment.
struct ScanPlan {
    /// No range goes past its log's end at planning time, even if the read follows new records.
    std::vector<PlannedRange> ranges;
    QHash<QString, Codecs> codecs;
    QHash<QString, int> partitionCounts;
    /// Whether the ranges cover the topics completely.
    bool whole = true;
    /// Notes for the user on how the ranges were chosen.
    QStringList notes;
    /// Partitions that were asked for and cannot be read.
    std::vector<Error> problems;
    /// For a tail: the partitions that no broker serves yet, and why. They have no range.
    std::map<TopicPartition, Error> unreached;
};

/// Called again and again with the causes, while a plan waits for leaders.
using WaitListener = std::function<void(const std::vector<Error>&)>;

/// Blocks.
Result<ScanPlan> planScan(Cluster& cluster, const ScanRequest& request, const WaitListener& waiting,
                          const std::stop_token& stop);

/// Plans a tail's unreached partitions again. `beganMs` is when the tail began. Blocks.
Result<ScanPlan> planUnreached(Cluster& cluster, const ScanRequest& request, std::int64_t beganMs,
                               const std::set<TopicPartition>& places, const std::stop_token& stop);

/// Prefixes the error's summary with the topic and the partition.
Error errorAt(const QString& topic, int partition, Error error);

} // namespace topicscope
