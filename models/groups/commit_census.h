#pragma once

#include "models/cluster/cluster.h"

#include <map>
#include <mutex>

namespace topicscope {

/// Every group's commits, read when first needed, so that the previews of many topics share one reading. Thread-safe.
class CommitCensus {
public:
    /// The commits on one topic, by group. Blocks on the first call.
    const std::map<QString, Commits>& commitsOn(Cluster& cluster, const QString& topic, const std::stop_token& stop);
    /// Why some groups or commits may be missing. Valid after `commitsOn`.
    [[nodiscard]] const std::optional<Error>& gap() const { return m_gap; }

private:
    void read(GroupAdmin& groups, const std::stop_token& stop);

    std::once_flag m_read;
    std::map<QString, std::map<QString, Commits>> m_byTopic;
    std::optional<Error> m_gap;
};

} // namespace topicscope
