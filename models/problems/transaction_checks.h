#pragma once

#include "models/problems/open_transactions.h"
#include "models/problems/problem_tracker.h"

namespace topicscope {

/// A partition whose last stable offset has stood still for two readings or more.
struct Blockage {
    HeldPartition partition;
    /// When the offset was first seen to stand there.
    qint64 seenMs = 0;
    /// How long the partition's previous transaction held it, if that was recent.
    qint64 usualMs = 0;
    /// The transaction at the stable offset. Absent if the brokers do not tell.
    std::optional<OpenTransaction> transaction;

    [[nodiscard]] qint64 sinceMs() const;
    /// Such as "Partition 2 waits behind the open transaction payments-1, which has been open for 3 min."
    [[nodiscard]] QString sentence() const;
};

struct Blockages {
    /// Sorted by partition.
    std::vector<Blockage> lasting;
    /// True if some partition is held that has not been read twice yet.
    bool hasNew = false;
    std::optional<Error> gap;

    [[nodiscard]] const Blockage* find(const TopicPartition& place) const;
};

/// Reads every partition's last stable offset again and again, and asks about the transactions only where that offset
/// stands still. For one thread at a time.
class BlockageMeter {
public:
    /// Blocks.
    Blockages read(Cluster& cluster, const Metadata& metadata, const std::stop_token& stop);

private:
    struct Usual {
        qint64 ms = 0;
        qint64 forgetAtMs = 0;
    };

    std::map<TopicPartition, Blockage> m_held;
    std::map<TopicPartition, Usual> m_usual;
};

/// `waitingGroups` names the groups that stand at each partition's stable offset.
void checkTransactions(const Blockages& blockages, const std::map<TopicPartition, QStringList>& waitingGroups,
                       Findings& findings);

} // namespace topicscope
