#pragma once

#include "models/base/error.h"

#include <stop_token>
#include <vector>

namespace topicscope {

/// A node that replicates the KRaft metadata log.
struct QuorumNode {
    enum class Role { Leader, Follower, Observer };

    int id = 0;
    Role role = Role::Observer;
    /// Each is negative if the leader does not know it.
    std::int64_t endOffset = -1;
    std::int64_t lag = -1;
    std::int64_t lastFetchMs = -1;
    std::int64_t lastCaughtUpMs = -1;
    /// Of the leader.
    int epoch = 0;

    [[nodiscard]] QString key() const { return QString("%1 %2").arg(id).arg(static_cast<int>(role)); }
};

struct FeatureLevel {
    QString name;
    /// 0 means that the feature is off.
    int level = 0;
    /// What the answering broker supports.
    int lowest = 0;
    int highest = 0;

    [[nodiscard]] const QString& key() const { return name; }
};

/// For a cluster that runs without ZooKeeper.
class QuorumReader {
public:
    virtual ~QuorumReader() = default;

    /// The leader comes first, then the other voters, then the observers.
    virtual Result<std::vector<QuorumNode>> readQuorum(std::stop_token stop) = 0;
    /// Sorted by name.
    virtual Result<std::vector<FeatureLevel>> readFeatures(std::stop_token stop) = 0;
};

} // namespace topicscope
