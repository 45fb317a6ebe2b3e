#include "models/groups/offset_reset.h"

#include "models/messages/formats/bytes.h"
#include "models/messages/scan_request.h"
#include "models/tables/format.h"

#include <QLocale>

#include <algorithm>
#include <numeric>

namespace topicscope {
namespace {

using To = ResetRequest::To;

Result<> requireIdle(Cluster& cluster, const QString& name, const QString& refused, const std::stop_token& stop)
{
    const auto group = cluster.groups().describe({name}, stop).front();
    if (!group) {
        // A reset may prepare a group that has yet to start.
        return group.error().kind == ErrorKind::NotFound ? Result<>() : Failure(group.error());
    }
    return checkIdle(*group, refused);
}

/// Gives a subscription, which is reset as it runs. Any other group must be idle, and is given as an empty one.
Result<Group> checkResettable(Cluster& cluster, const QString& name, const std::stop_token& stop)
{
    if (cluster.capabilities().subscriptions) {
        return cluster.groups().describe({name}, stop).front();
    }
    return requireIdle(cluster, name, "Its offsets cannot be reset", stop).map([] { return Group(); });
}

void aim(ResetStep& step, const ResetRequest& request, std::int64_t start, std::int64_t found)
{
    const bool searched = request.to == To::Time || request.id;
    if (start == unknownOffset || step.end == unknownOffset || (searched && found == unknownOffset)) {
        step.target = fail(ErrorKind::Unreachable, "Its broker does not answer.");
        return;
    }
    if (found == foreignId) {
        step.target = fail(ErrorKind::NotFound, "It does not hold that message id.");
        return;
    }
    if (request.to == To::Shift && !step.current) {
        step.target = fail(ErrorKind::NotFound, "There is no commit to shift from.");
        return;
    }
    std::int64_t wanted = request.to == To::Earliest ? start
                          : request.to == To::Latest ? step.end
                          : searched                 ? found
                                                     : request.value;
    if (request.to == To::Shift) {
        wanted = *step.current + std::min(request.value, INT64_MAX - *step.current);
    }
    step.target = std::clamp(wanted, std::min(start, step.end), step.end);
    if (wanted > step.end) {
        step.note = request.to == To::Time ? "No record is that late, so the end" : "Past the end, so the end";
    } else if (wanted < start) {
        step.note = "Before the oldest record, so the start";
    } else if (request.id && request.id->batchIndex > 0) {
        step.note = "From the start of its batch";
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
        return invalid("A message id belongs to one partition.", "Name that one, or write ledger:entry:partition.");
    }
    if (partitions.isEmpty()) {
        partitions.resize(topic.partitionCount());
        std::iota(partitions.begin(), partitions.end(), 0);
    }
    const auto starts = readOffsets(cluster, topic, LogEnd::Start, stop);
    const auto found = request.to == To::Time ? readOffsets(cluster, topic, AtTime{request.value}, stop)
                       : request.id           ? readOffsets(cluster, topic, *request.id, stop)
                                              : starts;
    const auto ends = readOffsets(cluster, topic, LogEnd::End, stop);
    for (const int partition : partitions) {
        if (partition >= topic.partitionCount()) {
            return fail(ErrorKind::NotFound, QString("'%1' has no partition %2.").arg(topic.name).arg(partition));
        }
        ResetStep& step = plan.emplace_back(ResetStep{.place = {topic.name, partition}, .end = ends[partition]});
        const auto commit = commits.find(step.place);
        if (commit != commits.end() && !commit->second) {
            step.target = commit->second;
            continue;
        }
        step.current = commit == commits.end() ? std::nullopt : std::optional(*commit->second);
        aim(step, request, starts[partition], found[partition]);
    }
    return {};
}

} // namespace

QString ResetStep::remark() const
{
    if (!target) {
        return target.error().summary;
    }
    if (readBack && !*readBack) {
        return readBack->error().summary;
    }
    if (live && readBack && !failed() && *readBack != target) {
        return "Its consumers have read on since.";
    }
    return failed() ? "Something else has committed since." : note;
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
        return invalid(QString("'%1' is not an offset: a whole number from 0.").arg(text));
    }
    if (to == To::Shift && !isNumber) {
        return invalid(QString("'%1' is not a shift: a whole number, negative to go back.").arg(text));
    }
    return value;
}

Result<> ResetRequest::aimAt(const QString& text, Qt::TimeSpec zone)
{
    id = to == To::Offset ? MessageId::parse(text) : std::nullopt;
    return id ? Result<>() : parseResetValue(to, text, zone).map([this](std::int64_t parsed) { value = parsed; });
}

QString resetOutcome(const ResetPlan& plan)
{
    const auto failed = std::ranges::count_if(plan, &ResetStep::failed);
    return QString("Reset and read back %1.").arg(format::counted(std::ssize(plan) - failed, "partition")) +
           (failed > 0 ? QString(" %1 failed.").arg(format::count(failed)) : "");
}

Result<ResetPlan> planReset(Cluster& cluster, const ResetRequest& request, const std::stop_token& stop)
{
    if (request.id && !cluster.capabilities().messageIds) {
        return invalid("This cluster's records have offsets, and no message ids.");
    }
    const auto group = checkResettable(cluster, request.group, stop);
    if (!group) {
        return Failure(group.error());
    }
    const auto commits = cluster.groups().commits({request.group}, stop).front();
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
            step.note =
                QString("Up to %1 acknowledged out of turn will come again").arg(format::count(step.acknowledgedAhead));
        }
    }
    return stop.stop_requested() ? cancelled() : Result<ResetPlan>(plan);
}

Result<ResetPlan> applyReset(Cluster& cluster, const QString& group, ResetPlan plan, const std::stop_token& stop)
{
    std::map<TopicPartition, std::int64_t> offsets;
    for (const ResetStep& step : plan) {
        if (step.target) {
            offsets[step.place] = *step.target;
        }
    }
    if (offsets.empty()) {
        return fail(ErrorKind::InvalidInput, "No partition can be reset.",
                    plan.empty() ? "" : plan.front().target.error().summary);
    }
    const auto outcome = checkResettable(cluster, group, stop).and_then([&](const Group&) {
        return cluster.groups().commit(group, offsets, stop);
    });
    if (!outcome) {
        return Failure(outcome.error());
    }
    const auto after = cluster.groups().commits({group}, stop).front();
    for (ResetStep& step : plan) {
        if (const auto refusal = outcome->find(step.place); refusal != outcome->end() && !refusal->second) {
            step.readBack = refusal->second;
        } else if (step.target && !after) {
            step.readBack = fail(after.error().kind, "Committed, but not read back. " + after.error().summary);
        } else if (step.target) {
            step.readBack = after->contains(step.place) ? after->at(step.place)
                                                        : fail(ErrorKind::NotFound, "The group has no commit.");
        }
    }
    return plan;
}

Result<> deleteGroup(Cluster& cluster, const QString& group, const std::stop_token& stop)
{
    if (cluster.capabilities().subscriptions) {
        return cluster.groups().remove(group, stop);
    }
    return requireIdle(cluster, group, "It cannot be deleted", stop).and_then([&] {
        return cluster.groups().remove(group, stop);
    });
}

} // namespace topicscope
