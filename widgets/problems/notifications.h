#pragma once

#include "models/problems/problem_tracker.h"

namespace topicscope {

struct Notification {
    QString title;
    /// Plain text.
    QString body;
    bool critical = false;
};

/// One notification for all the problems that have opened and are not muted. Absent if there are none.
std::optional<Notification> notificationOf(const QString& connection, const std::vector<ProblemChange>& changes);
/// Hands the notification to the desktop's service, if it has one. Does not block.
void notifyDesktop(const Notification& notification);

} // namespace topicscope
