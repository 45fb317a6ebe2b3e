#pragma once

#include "models/cluster/batch.h"
#include "models/cluster/gated_cluster.h"

namespace topicscope {

/// One way in which this cluster or topic ("here") differs from another ("there").
struct Difference {
    enum class Kind { Topic, Partitions, ReplicationFactor, Config, Acl };

    Kind kind = Kind::Topic;
    /// The topic's name here, or an ACL's principal.
    QString subject;
    /// Such as "partitions", a config's key or an ACL's text.
    QString aspect;
    /// A side is absent if it lacks the topic, the key or the ACL.
    std::optional<QString> here;
    std::optional<QString> there;
    /// What a copy needs, for the kinds Topic, Config and Acl in turn.
    std::optional<NewTopic> topicThere;
    std::optional<QString> valueToSet;
    Acl acl;

    [[nodiscard]] QString key() const { return subject + '\n' + aspect; }
};

struct Comparison {
    std::vector<Difference> differences;
    /// A sentence for each part that could not be compared.
    QStringList gaps;
};

// These change nothing, and block.

/// Compares the partitions, the replication factor, every config and the ACLs that name the topic. The clusters may be
/// one and the same.
Result<Comparison> compareTopics(Cluster& here, const QString& topicHere, Cluster& there, const QString& topicThere,
                                 const std::stop_token& stop);
/// Compares the topics that are not internal, the configs that either side sets on a topic, and all ACLs.
Result<Comparison> compareClusters(Cluster& here, Cluster& there, const std::stop_token& stop);
/// Previews making this side like the other. No topic is ever deleted.
Result<Batch> planCopying(const GatedCluster& here, const std::vector<Difference>& differences,
                          const std::stop_token& stop);

} // namespace topicscope
