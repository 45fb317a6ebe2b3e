#pragma once

#include "models/cluster/cluster.h"
#include "models/formats/schema_registry.h"

namespace topicscope {

struct SubjectUse {
    QString topic;
    /// The subject is named after the topic.
    bool byName = false;
    /// One of the topic's newest records names a schema of the subject.
    bool byRecords = false;

    [[nodiscard]] QString evidence() const;
};

struct SubjectUsage {
    std::vector<SubjectUse> topics;
    int searched = 0;
    int unread = 0;

    [[nodiscard]] QString summary() const;
};

/// Looks at the newest records of every topic, since only they show a subject that is named in another way. `progress`
/// receives the fraction done, from any thread. Blocks.
Result<SubjectUsage> findSubjectUsage(Cluster& cluster, const std::shared_ptr<SchemaRegistry>& registry,
                                      const QString& subject, const std::function<void(double)>& progress,
                                      const std::stop_token& stop);

} // namespace topicscope
