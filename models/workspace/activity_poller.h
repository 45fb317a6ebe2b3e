#pragma once

#include "models/cluster/activity_log.h"
#include "models/workspace/poller.h"

namespace topicscope {

/// Keeps the newest entries of the activity log, which other programs add to as well.
class ActivityPoller : public Poller {
public:
    explicit ActivityPoller(ActivityLog log) : m_log(std::move(log)) {}

    /// Absent until the log has been read.
    [[nodiscard]] const std::optional<Result<std::vector<Activity>>>& entries() const { return m_entries; }

protected:
    void poll() override;
    [[nodiscard]] Clock::duration ownInterval() const override { return std::chrono::seconds(1); }

private:
    ActivityLog m_log;
    qint64 m_readSize = -1;
    std::optional<Result<std::vector<Activity>>> m_entries;
};

} // namespace topicscope
