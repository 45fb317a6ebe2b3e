#pragma once

#include "models/cluster/cluster.h"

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
};

/// Whether a change of this key can make the brokers delete records.
bool decidesDeletion(const QString& key);
/// Without a value, the key returns to the broker's default. Changes nothing. Blocks.
Result<DataLoss> lossByConfig(Cluster& cluster, const Topic& topic, const QString& key,
                              const std::optional<QString>& value, const std::stop_token& stop);
/// The loss of each partition's records below an offset. Changes nothing. Blocks.
DataLoss lossBelow(Cluster& cluster, const Topic& topic, const std::map<int, std::int64_t>& firstKept,
                   const std::stop_token& stop);

} // namespace topicscope
