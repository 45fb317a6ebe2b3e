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
    /// The timestamps that the broker accepts, and the oldest that retention spares.
    std::int64_t earliestTime = 0;
    std::int64_t latestTime = INT64_MAX;
    std::int64_t retainedSince = 0;

    /// For a topic with a schema that the broker does not hold our records to.
    QString schemaWarning;

    /// Blocks. Configs that may not be read are left to the broker to enforce.
    static Result<Destination> open(Cluster& cluster, const QString& topic, const std::stop_token& stop);

    /// Refuses what the broker would, or what would not arrive unaltered.
    [[nodiscard]] Result<> check(const Cluster& cluster, const Draft& draft) const;
    [[nodiscard]] Result<> checkPartition(int partition) const;
    /// Opens a producer that keeps the order and writes nothing twice, for so many records. Blocks.
    [[nodiscard]] Result<std::unique_ptr<Producer>> producer(const GatedCluster& cluster, qint64 records,
                                                             const std::stop_token& stop) const;
};

/// Returns false if stopped before the record was taken.
bool send(Producer& producer, const Draft& draft, int partition, const std::stop_token& stop);

/// The report has the record's place. Blocks.
Result<ProducerReport> sendOne(const GatedCluster& cluster, const QString& topic, const Draft& draft, int partition,
                               const std::stop_token& stop);

/// Picks partitions as one producer with that partitioner would.
class Placer {
public:
    /// The partitioner must not be a scripted one.
    Placer(const Partitioner& partitioner, int partitions, std::uint64_t seed);

    int place(const Draft& draft);

private:
    const Partitioner& m_partitioner;
    int m_partitions;
    std::uint64_t m_seed;

    std::map<const SpreadRule*, Spreader> m_spreaders;
    Clock::time_point m_started = Clock::now();
};

} // namespace topicscope
