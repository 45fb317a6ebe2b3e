#pragma once

#include "models/cluster/gate.h"
#include "models/cluster/metadata.h"
#include "models/profiles/profile.h"
#include "models/tables/row_table.h"
#include "models/workspace/jobs.h"

namespace topicscope {

/// The gate distinguishes a change in progress from a change whose outcome was lost. The gate must outlive the table.
std::vector<Column<Activity>> activityColumns(const Gate& gate);
/// Accepts the changes made on this cluster, through this profile or through one of its addresses or brokers. A damaged
/// entry names no cluster, and counts for all.
std::function<bool(const Activity&)> clusterFilter(const Profile& profile, const Metadata& metadata);
/// The change and its detail, for a place that has more room than a row.
QString activityText(const Activity& activity, const Gate& gate);

/// One of the values that a change replaced.
struct ValueRow : ValueChange {
    [[nodiscard]] const QString& key() const { return item; }
};

std::vector<ValueRow> valueRows(const Activity& activity);
std::vector<Column<ValueRow>> valueColumns();

struct JobRow {
    int id = 0;
    qint64 startedMs = 0;
    QString title;
    JobState state = JobState::Running;
    double progress = unknownNumber;
    QString text;

    [[nodiscard]] QString key() const { return QString::number(id); }
};

/// Newest first.
std::vector<JobRow> jobRows(const Jobs& jobs);
std::vector<Column<JobRow>> jobColumns();

} // namespace topicscope
