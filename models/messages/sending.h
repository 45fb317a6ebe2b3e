#pragma once

#include "models/cluster/gated_cluster.h"
#include "models/messages/draft.h"
#include "models/routing/partitioner.h"

#include <map>

namespace topicscope {

/// A topic to write to, and what it will accept.
struct Destination {
    Topic topic;
    int mostBytes = limits::recordBytes;
    bool compacted = false;
    bool stampedByBroker = false;
    /// The range of timestamps that the broker accepts, and the oldest timestamp that retention keeps.
    std::int64_t earliestTime = 0;
    std::int64_t latestTime = INT64_MAX;
    std::int64_t retainedSince = 0;

    /// Blocks. If the topic's configs cannot be read, their limits are left to the broker to enforce.
    static Result<Destination> open(Cluster& cluster, const QString& topic, const std::stop_token& stop);

    /// Rejects a record that the broker would reject, or that would be altered on the way.
    [[nodiscard]] Result<> check(const Cluster& cluster, const Draft& draft) const;
    [[nodiscard]] Result<> checkOutgoing(const Cluster& cluster, const OutgoingRecord& record) const;
    [[nodiscard]] Result<> checkPartition(int partition) const;
    /// Opens an idempotent, order-preserving producer for the given number of records. Blocks.
    [[nodiscard]] Result<std::unique_ptr<Producer>> producer(const GatedCluster& cluster, std::optional<qint64> records,
                                                             const std::stop_token& stop) const;
};

/// Returns false if a stop came before the producer accepted the record. If the record fails, the report lists its
/// `number`.
bool send(Producer& producer, const Draft& draft, int partition, const std::stop_token& stop, std::int64_t number = -1);

/// The report says where the record was stored. Blocks.
Result<ProducerReport> sendOne(const GatedCluster& cluster, const QString& topic, const Draft& draft, int partition,
                               const std::stop_token& stop);

/// Picks partitions as a single producer with the given partitioner would.
class Placer {
public:
    /// The partitioner must not be a script.
    Placer(const Partitioner& partitioner, int partitions, std::uint64_t seed);

    int place(const Draft& draft);
    /// `bytes` is the size of the whole record.
    int place(Key key, size_t bytes);

private:
    const Partitioner& m_partitioner;
    int m_partitions;
    std::uint64_t m_seed;

    std::map<const SpreadRule*, Spreader> m_spreaders;
    Clock::time_point m_started = Clock::now();
};

} // namespace topicscope
