#pragma once

#include "models/base/load.h"
#include "models/diagnosis/diagnosis.h"

namespace topicscope {

/// The sampled traffic at one partition count.
struct Resize {
    int partitions = 0;
    /// The shares of distinct keys and of traffic that would change partition. Unknown if no rule maps keys to
    /// partitions.
    double movedKeys = unknownNumber;
    double movedRecords = unknownNumber;
    /// Each partition's share of the traffic.
    std::vector<double> loads;

    [[nodiscard]] Load load() const { return Load::of(loads); }
};

/// Works out what growing a topic would do to the traffic in its sample.
class ResizeModel {
public:
    struct Candidate {
        int partitions = 0;
        double skew = 0;
        double movedKeys = 0;
        double movedRecords = 0;
    };

    /// If `chosen` is null, each record follows its detected writer.
    ResizeModel(const Diagnosis& diagnosis, const Partitioner* chosen);

    /// `partitions` must be at least the current count.
    [[nodiscard]] Resize at(int partitions) const;
    /// Evaluates partition counts from the current count to well past `wanted`.
    [[nodiscard]] std::vector<Candidate> candidates(int wanted, const std::stop_token& stop = {}) const;
    /// The chosen or assumed partitioner. Null if the detected writers decide placement, or if no rule does.
    [[nodiscard]] const Partitioner* partitioner() const { return m_partitioner; }
    /// Whether traffic that is not placed by key never reaches an added partition.
    [[nodiscard]] bool pinned() const { return m_pinned; }
    /// The assumptions behind the figures.
    [[nodiscard]] const QStringList& assumptions() const { return m_assumptions; }

private:
    /// Traffic that one rule places.
    struct Flow {
        const KeyRule* rule = nullptr;
        std::uint32_t hash = 0;
        double ofTraffic = 0;
        double ofKeys = 0;
    };

    void follow(const Diagnosis& diagnosis, const Partitioner& partitioner);
    void followWriters(const Diagnosis& diagnosis);

    int m_partitions;
    const Partitioner* m_partitioner;
    std::vector<Flow> m_flows;
    /// For each partition, the share of traffic that no known key rule places.
    std::vector<double> m_unplaced;
    bool m_pinned = false;
    QStringList m_assumptions;
};

/// Other things that adding partitions would affect. A field that could not be read is absent.
struct ResizeRisks {
    std::optional<bool> compacted;
    /// The groups with a member that reads the topic.
    std::optional<QStringList> groups;
    /// The most members that one of those groups has on the topic. 0 if none is known.
    int consumers = 0;
    /// The broker extends a subscription to the new partitions, while a consumer group rebalances.
    GroupKind groupKind = GroupKind::ConsumerGroup;

    [[nodiscard]] QStringList warnings(bool pinned) const;
    /// For changing the key instead of the partition count.
    [[nodiscard]] QStringList warningsForAnotherKey() const;
};

/// Blocks.
ResizeRisks readResizeRisks(Cluster& cluster, const QString& topic, const std::stop_token& stop);

} // namespace topicscope
