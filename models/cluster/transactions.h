#pragma once

#include "models/base/clock.h"
#include "models/cluster/metadata.h"
#include "models/cluster/permit.h"

#include <map>
#include <stop_token>

namespace topicscope {

/// A transactional id, as its coordinator knows it.
struct Transaction {
    QString id;
    std::int64_t producerId = -1;
    /// Kafka's own name, such as "Ongoing" or "CompleteCommit".
    QString state;
    int coordinator = -1;
    // `listTransactions` leaves the remaining fields as they are.
    int producerEpoch = -1;
    std::int64_t timeoutMs = -1;
    /// Milliseconds since the epoch. Negative if the id has had no transaction.
    std::int64_t startedMs = -1;
    /// The partitions that still await the transaction's marker.
    std::vector<TopicPartition> partitions;

    [[nodiscard]] bool open() const { return state == "Ongoing" || state.startsWith("Prepare"); }
    /// Negative unless the transaction is open and has been described.
    [[nodiscard]] std::int64_t ageMs() const
    {
        return open() && startedMs >= 0 ? std::max<std::int64_t>(Clock::epochMs() - startedMs, 0) : -1;
    }
};

struct TransactionList {
    /// Sorted by id.
    std::vector<Transaction> transactions;
    /// Set if some transactions may be missing from the list, with the reason.
    std::optional<Error> gap;
};

/// Records that a producer has written to one partition, and has neither committed nor aborted.
struct OpenWrite {
    TopicPartition place;
    std::int64_t producerId = -1;
    int producerEpoch = -1;
    int coordinatorEpoch = -1;
    std::int64_t startOffset = -1;
    /// The timestamp of the producer's last record in the partition.
    std::int64_t lastTimestampMs = -1;
};

/// For a cluster whose brokers tell of transactions.
class TransactionAdmin {
public:
    virtual ~TransactionAdmin() = default;

    /// Lists the transactions of these producers, or of all producers if none is named.
    virtual Result<TransactionList> listTransactions(const std::vector<std::int64_t>& producerIds,
                                                     std::stop_token stop) = 0;
    /// Takes listed transactions, and returns one result for each, in the order given.
    virtual std::vector<Result<Transaction>> describeTransactions(const std::vector<Transaction>& listed,
                                                                  std::stop_token stop) = 0;
    /// Asks each partition's leader.
    virtual std::map<TopicPartition, Result<std::vector<OpenWrite>>>
    readOpenWrites(const std::vector<TopicPartition>& places, std::stop_token stop) = 0;
    /// Writes an abort marker to the partition, without asking the coordinator.
    virtual Result<> abortWrite(const Permit& permit, const OpenWrite& write, std::stop_token stop) = 0;
};

} // namespace topicscope
