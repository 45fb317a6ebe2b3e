#pragma once

#include "models/cluster/gated_cluster.h"

/// Finds the transactions that hold committed readers back, and tells those that hang from those that still run.
namespace topicscope {

namespace limits {
constexpr size_t describedTransactions = 5000;
} // namespace limits

/// A transaction that is open in one partition.
struct OpenTransaction {
    enum class Verdict {
        /// The coordinator's answer is missing or incomplete.
        Unknown,
        /// The coordinator holds the transaction for this partition, and will end it by its timeout at the latest.
        Running,
        /// No coordinator will ever end it.
        Hanging,
    };

    OpenWrite write;
    /// What the coordinator knows of the producer, if anything.
    std::optional<Transaction> transaction;
    Verdict verdict = Verdict::Unknown;

    /// When it began. Without the coordinator's word, the time of its last record.
    [[nodiscard]] qint64 sinceMs() const;
    /// Such as "transaction payments-1 of producer 12".
    [[nodiscard]] QString name() const;
};

struct OpenTransactions {
    /// Sorted by partition, and then by start offset.
    std::vector<OpenTransaction> found;
    /// Why some may be missing, or have no verdict.
    std::optional<Error> gap;
};

/// A partition whose last stable offset is below its end.
struct HeldPartition {
    TopicPartition place;
    std::int64_t stable = 0;
    std::int64_t end = 0;
};

struct HeldPartitions {
    std::vector<HeldPartition> held;
    std::vector<TopicPartition> unread;
};

// Each of these blocks.

HeldPartitions findHeldPartitions(Cluster& cluster, const Metadata& metadata, const std::stop_token& stop);
OpenTransactions readOpenTransactions(Cluster& cluster, const std::vector<TopicPartition>& places,
                                      const std::stop_token& stop);
/// Reads the open transactions of the held partitions in `part`.
OpenTransactions findOpenTransactions(Cluster& cluster, const Metadata& part, const std::stop_token& stop);
/// Lists and describes all transactional ids, or only one. If there are too many, the open transactions come first.
Result<TransactionList> readTransactions(Cluster& cluster, const std::stop_token& stop,
                                         const std::optional<QString>& onlyId = {});
/// Checks anew that the transaction which starts at that offset hangs, aborts it, and reads the partition's state back.
Result<OpenTransaction> abortHangingTransaction(const GatedCluster& cluster, const TopicPartition& place,
                                                std::int64_t startOffset, const std::stop_token& stop);

} // namespace topicscope
