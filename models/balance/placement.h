#pragma once

#include "models/balance/plan.h"
#include "models/balance/snapshot.h"

namespace topicscope {

/// Where the replicas lie while a plan takes shape, and the hard rules for moving them. A node is an index into the
/// snapshot's brokers, and a partition an index into its partitions.
class Placement {
public:
    struct Node {
        int rack = 0;
        /// Whether the broker may get replicas: it is up, and is neither drained nor left out.
        bool eligible = false;
        std::int64_t bytes = 0;
        int replicas = 0;
        /// What the disk may still take. Replicas that leave add nothing, so the moves may run in any order.
        std::int64_t room = 0;
    };

    /// The rule that forbids a move.
    enum class Veto { None, AlreadyHolds, Ineligible, Rack, Disk };

    /// The snapshot must outlive this object.
    Placement(const Snapshot& snapshot, const std::vector<int>& excluded, int diskPercent);

    [[nodiscard]] const Snapshot& snapshot() const { return m_snapshot; }
    [[nodiscard]] const std::vector<Node>& nodes() const { return m_nodes; }
    [[nodiscard]] const std::vector<int>& eligibleNodes() const { return m_eligible; }
    [[nodiscard]] int nodeOf(int broker) const;
    [[nodiscard]] int partitionCount() const { return static_cast<int>(m_replicas.size()); }
    [[nodiscard]] const std::vector<int>& replicas(int partition) const { return m_replicas[partition]; }
    /// Both are 0 where the figure is unknown.
    [[nodiscard]] std::int64_t size(int partition) const;
    [[nodiscard]] double rate(int partition) const { return std::fmax(m_snapshot.partitions[partition].bytesRate, 0); }
    [[nodiscard]] bool heldBefore(int partition, int node) const;
    [[nodiscard]] bool changed(int partition) const;
    /// What the moves so far would copy.
    [[nodiscard]] std::int64_t copiedBytes() const { return m_copied; }

    /// Whether the partition is led, in sync, at rest and measured. Only such a partition moves just to even things
    /// out.
    [[nodiscard]] bool settled(int partition) const;
    /// Whether no replica could go to a rack that has two fewer of them.
    [[nodiscard]] bool spreadOverRacks(const std::vector<int>& replicas) const;
    [[nodiscard]] int countInRack(const std::vector<int>& replicas, int rack) const;
    [[nodiscard]] bool hasRoom(int partition, int node) const;
    /// For a partition that is spread over the racks already.
    [[nodiscard]] Veto veto(int partition, int from, int to) const;
    [[nodiscard]] bool allows(int partition, int from, int to) const { return veto(partition, from, to) == Veto::None; }
    [[nodiscard]] bool racksAllow(int partition, int from, int to) const;

    void assign(int partition, const std::vector<int>& replicas);
    /// The new replica takes the old one's place in the list.
    void move(int partition, int from, int to);
    [[nodiscard]] std::vector<Move> moves() const;

private:
    void book(int partition, int node, int sign);

    const Snapshot& m_snapshot;
    std::vector<Node> m_nodes;
    std::vector<int> m_eligible;
    /// How many eligible brokers each rack has.
    std::vector<int> m_eligibleInRack;
    std::vector<std::vector<int>> m_replicas;
    bool m_anySizeKnown = false;
    std::int64_t m_copied = 0;
};

} // namespace topicscope
