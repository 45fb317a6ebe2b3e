#pragma once

#include "models/cluster/cluster.h"
#include "models/messages/planned_range.h"
#include "models/messages/scan_request.h"

#include <QHash>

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
};

/// Blocks.
Result<ScanPlan> planScan(Cluster& cluster, const ScanRequest& request, const std::stop_token& stop);

/// Prefixes the error's summary with the topic and the partition.
Error errorAt(const QString& topic, int partition, Error error);

} // namespace topicscope
