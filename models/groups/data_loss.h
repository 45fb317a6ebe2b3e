#pragma once

#include "models/cluster/cluster.h"
#include "models/groups/commit_census.h"

namespace topicscope {

/// The records that a change would delete, and who has yet to read them.
struct DataLoss {
    /// Counted by offsets, so transaction markers and compacted gaps are among them.
    std::int64_t records = 0;
    /// Of the topic.
    std::int64_t allRecords = 0;
    /// False if `records` is an estimate.
    bool exact = true;
    /// How many of the deleted records each group has not read, for the groups that have any.
    QMap<QString, std::int64_t> unread;
    /// What could not be found out, which may hide a loss.
    QStringList unknowns;
    /// How the loss was worked out.
    QStringList notes;

    [[nodiscard]] bool possible() const { return records > 0 || !unknowns.isEmpty(); }
    [[nodiscard]] QString summary() const;
    [[nodiscard]] QStringList details() const;
    /// The summary and who has yet to read the records, short enough for a row of a table.
    [[nodiscard]] QString brief() const;
};

/// Whether a change of this key can make the brokers delete records.
bool decidesDeletion(const QString& key);

// These change nothing, and block.

/// Without a value, the key returns to the broker's default.
Result<DataLoss> lossByConfig(Cluster& cluster, const Topic& topic, const QString& key,
                              const std::optional<QString>& value, const std::stop_token& stop);
/// `configs` are the topic's present ones.
Result<DataLoss> lossByConfigs(Cluster& cluster, const Topic& topic, const Configs& configs,
                               const ConfigChanges& changes, CommitCensus& census, const std::stop_token& stop);
/// The loss of each partition's records below an offset.
DataLoss lossBelow(Cluster& cluster, const Topic& topic, const std::map<int, std::int64_t>& firstKept,
                   const std::stop_token& stop, CommitCensus* sharedCensus = nullptr);

} // namespace topicscope
