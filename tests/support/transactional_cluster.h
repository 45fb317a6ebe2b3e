#pragma once

#include "tests/support/memory_cluster.h"

namespace topicscope::test {

/// A cluster in memory whose partitions and coordinator tell of transactions, and need not agree. Thread-safe.
class TransactionalCluster : public MemoryCluster, public TransactionAdmin {
public:
    /// Opens a transaction at the partition's end, and writes one record. With an empty id, no coordinator knows of it.
    void begin(const QString& id, std::int64_t producerId, const TopicPartition& place)
    {
        const std::scoped_lock lock(m_transactionMutex);
        m_writes[place] = {place, producerId, 0, 0, endOf(place), Clock::epochMs()};
        if (!id.isEmpty()) {
            m_transactions[producerId] = {id, producerId, "Ongoing", 1, 0, 900'000, Clock::epochMs(), {place}};
        }
        setStable(place, endOf(place));
        appendNow(place, 1);
    }

    void end(const TopicPartition& place)
    {
        const std::scoped_lock lock(m_transactionMutex);
        if (const auto known = m_transactions.find(m_writes.extract(place).mapped().producerId);
            known != m_transactions.end()) {
            known->second.state = "CompleteCommit";
            known->second.partitions.clear();
        }
        setStable(place, std::nullopt);
    }

    /// Runs on the caller's thread before each listing, and gives the listing's gap.
    std::function<std::optional<Error>()> beforeListing = [] { return std::nullopt; };

    TransactionAdmin* transactions() override { return this; }

    Result<TransactionList> listTransactions(const std::vector<std::int64_t>& producerIds,
                                             std::stop_token /*stop*/) override
    {
        TransactionList list{.gap = beforeListing()};
        const std::scoped_lock lock(m_transactionMutex);
        for (const auto& [producer, transaction] : m_transactions) {
            if (producerIds.empty() || std::ranges::count(producerIds, producer) > 0) {
                list.transactions.push_back(transaction);
            }
        }
        return list;
    }

    std::vector<Result<Transaction>> describeTransactions(const std::vector<Transaction>& listed,
                                                          std::stop_token /*stop*/) override
    {
        return {listed.begin(), listed.end()};
    }

    std::map<TopicPartition, Result<std::vector<OpenWrite>>> readOpenWrites(const std::vector<TopicPartition>& places,
                                                                            std::stop_token /*stop*/) override
    {
        const std::scoped_lock lock(m_transactionMutex);
        std::map<TopicPartition, Result<std::vector<OpenWrite>>> writes;
        for (const TopicPartition& place : places) {
            writes[place] = m_writes.contains(place) ? std::vector{m_writes.at(place)} : std::vector<OpenWrite>();
        }
        return writes;
    }

    Result<> abortWrite(const Permit& /*permit*/, const OpenWrite& write, std::stop_token /*stop*/) override
    {
        end(write.place);
        return {};
    }

private:
    std::mutex m_transactionMutex;
    std::map<TopicPartition, OpenWrite> m_writes;
    std::map<std::int64_t, Transaction> m_transactions;
};

} // namespace topicscope::test
