#pragma once

#include "models/cluster/cluster.h"
#include "models/cluster/gate.h"

namespace topicscope {

/// A cluster and the gate that its changes pass through. Used like a pointer to the cluster. A copy keeps both alive,
/// so workers capture it by value.
class GatedCluster {
public:
    GatedCluster() = default;
    GatedCluster(std::shared_ptr<Cluster> cluster, std::shared_ptr<Gate> gate)
        : m_cluster(std::move(cluster)), m_gate(std::move(gate))
    {
    }

    Cluster& operator*() const { return *m_cluster; }
    Cluster* operator->() const { return m_cluster.get(); }
    [[nodiscard]] Gate& gate() const { return *m_gate; }
    /// For the connection's other services, whose changes pass the same gate.
    [[nodiscard]] const std::shared_ptr<Gate>& sharedGate() const { return m_gate; }

private:
    std::shared_ptr<Cluster> m_cluster;
    std::shared_ptr<Gate> m_gate;
};

} // namespace topicscope
