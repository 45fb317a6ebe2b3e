#pragma once

#include "models/formats/masks.h"
#include "models/groups/watched_group.h"
#include "models/history/events.h"
#include "models/problems/problem.h"
#include "models/rates/frame.h"
#include "models/report/report.h"

namespace topicscope {

struct ReportRequest {
    /// Each is empty unless the report is about that one.
    QString topic;
    QString group;
    qint64 fromMs = 0;
    qint64 toMs = 0;
    /// Numbers the keys in place of showing them.
    bool maskKeys = false;
};

/// What an open connection knows, copied for a worker.
struct ReportSource {
    QString connection;
    QString servers;
    std::shared_ptr<const Metadata> metadata;
    Frame rates;
    /// Absent if the present problems were not looked for.
    std::optional<std::vector<Problem>> problems;
    /// A sentence for each limit of the list of problems, or of the history.
    QStringList notes;
    std::vector<Event> events;
    QString historyPath;
    /// The requested group.
    std::optional<WatchedGroup> group;
    Masks masks;
};

/// Looks up the past rates, and for a requested topic samples its keys. Blocks.
Result<Report> buildReport(Cluster& cluster, const ReportSource& source, const ReportRequest& request,
                           const std::stop_token& stop);

} // namespace topicscope
