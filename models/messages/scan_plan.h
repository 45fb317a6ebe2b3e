#pragma once

#include "models/cluster/cluster.h"
#include "models/messages/scan_request.h"

#include <QHash>

namespace topicscope {

/// What a request comes to, at one moment.
struct ScanPlan {
    /// Each ends where its log did, also in a read that follows.
    std::vector<OffsetRange> ranges;
    QHash<QString, Codecs> codecs;
    QHash<QString, int> partitionCounts;
    /// Whether the ranges leave nothing of the topics out.
    bool whole = true;
    /// What the user should know of the choice.
    QStringList notes;
    /// Partitions that were asked for and cannot be read.
    std::vector<Error> problems;
};

/// Blocks.
Result<ScanPlan> planScan(Cluster& cluster, const ScanRequest& request, const std::stop_token& stop);

/// Says which partition the error is about.
Error errorAt(const QString& topic, int partition, Error error);

} // namespace topicscope
