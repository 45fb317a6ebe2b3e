#pragma once

#include "models/base/load.h"
#include "models/diagnosis/diagnosis.h"

namespace topicscope {

/// The sampled traffic at one partition count.
struct Resize {
    int partitions = 0;
    /// Of the distinct keys, and of all traffic. Unknown where no rule ties keys to partitions.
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

    /// Without a partitioner, each record follows the writer that was detected for it.
    ResizeModel(const Diagnosis& diagnosis, const Partitioner* chosen);

    /// For today's count or more.
    [[nodiscard]] Resize at(int partitions) const;
    /// ChangeCounts from today's up to well past the one wanted.
    [[nodiscard]] std::vector<Candidate> candidates(int wanted, const std::stop_token& stop = {}) const;
    /// The partitioner that was chosen or taken for granted; null where the detected writers decide, or nothing does.
    [[nodiscard]] const Partitioner* partitioner() const { return m_partitioner; }
    /// The traffic that no key places never reaches an added partition.
    [[nodiscard]] bool pinned() const { return m_pinned; }
    /// What the figures rest on.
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
    /// For each partition, the traffic that no key places.
    std::vector<double> m_loose;
    bool m_pinned = false;
    QStringList m_assumptions;
};

/// What else growing the topic would upset. A part that could not be read is absent.
struct ResizeRisks {
    std::optional<bool> compacted;
    /// Those with a member that reads the topic.
    std::optional<QStringList> groups;
    /// The broker extends a subscription to the new partitions, while a consumer group rebalances.
    GroupKind groupKind = GroupKind::ConsumerGroup;

    [[nodiscard]] QStringList warnings(bool pinned) const;
};

/// Blocks.
ResizeRisks readResizeRisks(Cluster& cluster, const QString& topic, const std::stop_token& stop);

} // namespace topicscope
