#include "models/groups/offset_reset.h"

#include "models/base/bytes.h"
#include "models/base/format.h"
#include "models/base/task.h"
#include "models/base/time_text.h"

#include <QLocale>

#include <algorithm>
#include <numeric>

namespace topicscope {
namespace {

using To = ResetRequest::To;

/// Returns the requested offset, before it is clamped to the log's range.
std::int64_t wantedOffset(const ResetStep& step, const ResetRequest& request, std::int64_t start, std::int64_t found)
{
    switch (request.to) {
    case To::Earliest:
        return start;
    case To::Latest:
        return step.end;
    case To::Shift:
        return *step.current + std::min(request.value, INT64_MAX - *step.current);
    case To::Time:
        return found;
    case To::Current:
        return step.current.value_or(step.end);
    case To::Listed:
        return request.listed.at(step.place);
    case To::Offset:
        break;
    }
    return request.id ? found : request.value;
}

/// `found` is the offset at the request's time or message id.
void setStepTarget(ResetStep& step, const ResetRequest& request, std::int64_t start, std::int64_t found)
{
    if (found == foreignId) {
        step.target = fail(ErrorKind::NotFound, "The partition does not contain that message id.");
        return;
    }
    if (request.to == To::Shift && !step.current) {
        step.target = fail(ErrorKind::NotFound, "There is no commit to shift from.");
        return;
    }
    const std::int64_t wanted = wantedOffset(step, request, start, found);
    step.target = std::clamp(wanted, std::min(start, step.end), step.end);
    if (wanted > step.end) {
        step.note =
            request.to == To::Time ? "No record at or after that time: using the end" : "Past the end: using the end";
    } else if (wanted < start) {
        step.note = "Before the oldest record: using the start";
    } else if (request.id && request.id->batchIndex > 0) {
        step.note = "Starts at the first message of the batch";
    }
}

Result<> planTopic(Cluster& cluster, const ResetRequest& request, const Topic& topic, const Commits& commits,
                   ResetPlan& plan, const std::stop_token& stop)
{
    QList<int> partitions = request.partitions.value(topic.name);
    if (request.id && request.id->partition >= 0 && partitions.isEmpty()) {
        partitions = {request.id->partition};
    }
    if (request.id && topic.partitionCount() > 1 &&
        (partitions.size() != 1 || (request.id->partition >= 0 && partitions[0] != request.id->partition))) {
        return invalid("A message id belongs to one partition.",
                       "Name that partition, or write ledger:entry:partition.");
    }
    if (partitions.isEmpty()) {
        partitions.resize(topic.partitionCount());
        std::iota(partitions.begin(), partitions.end(), 0);
    }
    const auto starts = readPositions(cluster, topic, LogEnd::Start, stop);
    auto found = starts;
    if (request.to == To::Time) {
        found = readPositions(cluster, topic, AtTime{request.value}, stop);
    } else if (request.id) {
        found = readPositions(cluster, topic, *request.id, stop);
    }
    const auto ends = readPositions(cluster, topic, LogEnd::End, stop);
    for (const int partition : partitions) {
        if (partition >= topic.partitionCount()) {
            return fail(ErrorKind::NotFound, QString("'%1' has no partition %2.").arg(topic.name).arg(partition));
        }
        ResetStep& step = plan.emplace_back(ResetStep{.place = {topic.name, partition}, .end = ends[partition].offset});
        const auto commit = commits.find(step.place);
        if (commit != commits.end() && !commit->second) {
            step.target = commit->second;
            continue;
        }
        step.current = commit == commits.end() ? std::nullopt : std::optional(*commit->second);
        const std::array needed{starts[partition], found[partition], ends[partition]};
        if (const auto* unknown = std::ranges::find(needed, unknownOffset, &OffsetReading::offset);
            unknown != needed.end()) {
            step.target = Failure(whyUnknown(*unknown, topic, topic.partitions[partition], cluster.dialect()));
        } else {
            setStepTarget(step, request, starts[partition].offset, found[partition].offset);
        }
    }
    return {};
}

Result<ResetPlan> planResetOnce(Cluster& cluster, const ResetRequest& request, const std::stop_token& stop)
{
    if (request.id && !cluster.messageIds()) {
        return invalid("This cluster's records have offsets, and no message ids.");
    }
    const auto group = checkResettable(cluster, request.group, stop);
    if (!group) {
        return Failure(group.error());
    }
    const auto commits = cluster.groups()->settledCommits(request.group, stop);
    const auto metadata = cluster.metadata(Cluster::Detail::None, stop);
    if (const auto error = firstError(commits, metadata)) {
        return Failure(*error);
    }
    QStringList topics = request.partitions.keys();
    for (const auto& [place, offset] : *commits) {
        if (request.partitions.isEmpty() && !topics.endsWith(place.topic) && metadata->find(place.topic)) {
            topics.append(place.topic);
        }
    }
    if (topics.isEmpty()) {
        return fail(ErrorKind::NotFound, QString("The group '%1' has no commits, so name a topic.").arg(request.group));
    }
    ResetPlan plan;
    for (const QString& name : topics) {
        const Topic* topic = metadata->find(name);
        if (const auto planned = topic ? planTopic(cluster, request, *topic, *commits, plan, stop) : noSuchTopic(name);
            !planned) {
            return Failure(planned.error());
        }
    }
    for (ResetStep& step : plan) {
        step.live = group->active;
        const auto cursor = group->cursors.find(step.place);
        step.acknowledgedAhead = cursor == group->cursors.end() ? 0 : cursor->second.acknowledgedAhead;
        if (step.acknowledgedAhead > 0 && step.target && *step.target < step.end) {
            step.note = QString("Up to %1 acknowledged out of order will be redelivered")
                            .arg(format::count(step.acknowledgedAhead));
        }
    }
    return plan;
}

bool awaitsElection(const Result<ResetPlan>& plan)
{
    const auto passing = [](const ResetStep& step) { return !step.target && step.target.error().temporary; };
    return plan ? std::ranges::any_of(*plan, passing) : plan.error().temporary;
}

} // namespace

QString ResetStep::remark() const
{
    if (!target) {
        return (target.error().summary + ' ' + target.error().advice).trimmed();
    }
    if (readBack && !*readBack) {
        return readBack->error().summary;
    }
    if (live && readBack && !failed() && *readBack != target) {
        return "The consumers have read further since the reset.";
    }
    return failed() ? "Another client has committed since the reset." : note;
}

Result<std::int64_t> parseResetValue(To to, const QString& text, Qt::TimeSpec zone)
{
    if (to == To::Time) {
        return parseTime(text, zone);
    }
    bool isNumber = false;
    // The tables show offsets with separators, and people copy them from there.
    const std::int64_t value = QLocale(QLocale::English).toLongLong(text, &isNumber);
    if (to == To::Offset && (!isNumber || value < 0)) {
        return invalid(QString("'%1' is not an offset. Use a whole number of 0 or more.").arg(text));
    }
    if (to == To::Shift && !isNumber) {
        return invalid(QString("'%1' is not a shift. Use a whole number, negative to go back.").arg(text));
    }
    return value;
}

Result<> ResetRequest::aimAt(const QString& text, Qt::TimeSpec zone)
{
    id = to == To::Offset ? MessageId::parse(text) : std::nullopt;
    return id ? Result<>() : parseResetValue(to, text, zone).map([this](std::int64_t parsed) { value = parsed; });
}

Result<Group> checkResettable(Cluster& cluster, const QString& name, const std::stop_token& stop)
{
    if (!cluster.groups()) {
        return unsupported("reset groups");
    }
    auto group = cluster.groups()->describe({name}, stop).front();
    if (cluster.groups()->kind() == GroupKind::Subscription) {
        return group;
    }
    // A missing group is allowed: a reset may prepare a consumer group that has yet to start.
    if (!group) {
        return group.error().kind == ErrorKind::NotFound ? Group{name} : group;
    }
    return checkIdle(*group, "Its offsets cannot be reset").map([&] { return *group; });
}

Result<ResetPlan> planReset(Cluster& cluster, const ResetRequest& request, const std::stop_token& stop)
{
    // A reset of only some partitions is hard to finish, and a shift cannot simply be repeated.
    return repeatDuringElection([&] { return planResetOnce(cluster, request, stop); }, awaitsElection, stop);
}

} // namespace topicscope
