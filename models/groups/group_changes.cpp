#include "models/groups/group_changes.h"

#include "models/base/format.h"
#include "models/cluster/changes.h"

namespace topicscope {

namespace {

using Offsets = std::map<TopicPartition, std::int64_t>;

QString resetAction(Cluster& cluster, const QString& group, const Offsets& offsets)
{
    constexpr qsizetype mostNamed = 100;
    QStringList targets;
    for (const auto& [place, offset] : offsets) {
        if (targets.size() == mostNamed) {
            targets.append("…");
            break;
        }
        targets.append(logName(place) + " to " + cluster.positionText(place, offset));
    }
    return cluster.dialect().text(Phrase::ResetGroupAction).arg(group) + ": " + targets.join(", ");
}

/// The old and the new position of each partition that the plan moves, or may have moved.
std::vector<ValueChange> movedPositions(Cluster& cluster, const ResetPlan& plan)
{
    std::vector<ValueChange> values;
    for (const ResetStep& step : plan) {
        const bool leftAlone =
            step.applied && !*step.applied && step.applied->error().kind != ErrorKind::OutcomeUnknown;
        if (step.target && !leftAlone) {
            values.push_back(
                {logName(step.place),
                 step.current ? std::optional(cluster.positionText(step.place, *step.current)) : std::nullopt,
                 cluster.positionText(step.place, *step.target)});
        }
    }
    return values;
}

/// Empty for a subscription, whose offsets are Topicscope's own numbering and do not outlast the connection.
std::vector<Edit> offsetEdits(const Group& group, const std::vector<ValueChange>& values)
{
    std::vector<Edit> edits;
    for (const auto& [place, before, after] : values) {
        if (group.kind == GroupKind::ConsumerGroup && place.contains(':') && before != valueNotRead) {
            edits.push_back(
                {group.protocol == "share" ? Scope::ShareGroup : Scope::Group, group.name, place, before, after});
        }
    }
    return edits;
}

ChangeCounts countSteps(const ResetPlan& plan)
{
    ChangeCounts counts{std::ssize(plan)};
    for (const ResetStep& step : plan) {
        const auto error = step.applied ? firstError(*step.applied) : firstError(step.target);
        if (!error) {
            ++counts.done;
        } else if (error->kind == ErrorKind::OutcomeUnknown) {
            ++counts.unknown;
        } else if (error->kind != ErrorKind::Cancelled) {
            ++counts.failed;
        }
    }
    return counts;
}

ChangeReport resetReport(Cluster& cluster, const Group& group, const ResetPlan& plan)
{
    const ChangeCounts counts = countSteps(plan);
    QString detail = counts.text("partition", "reset", "not tried");
    if (const auto failed = std::ranges::find_if(plan, &ResetStep::failed); failed != plan.end()) {
        detail += QString(". %1: %2").arg(logName(failed->place), failed->remark());
    }
    const auto moved = movedPositions(cluster, plan);
    return {counts.outcome(), detail, counts, moved, offsetEdits(group, moved)};
}

/// The commits may have moved since the preview was made.
void refreshCurrent(ResetPlan& plan, const Commits& commits)
{
    for (ResetStep& step : plan) {
        if (const auto commit = commits.find(step.place); commit != commits.end() && commit->second) {
            step.current = *commit->second;
        }
    }
}

void noteAnswers(ResetPlan& plan, const Commits& answers)
{
    for (ResetStep& step : plan) {
        const auto answer = answers.find(step.place);
        if (answer != answers.end() && !answer->second) {
            Error error = answer->second.error();
            error.summary =
                error.kind == ErrorKind::Cancelled ? "Stopped before this partition was reset." : error.summary;
            step.applied = Failure(error);
            step.readBack = Failure(error);
        } else if (step.target) {
            step.applied = Result<>();
        }
    }
}

void noteReadBack(ResetPlan& plan, const Result<Commits>& commits)
{
    for (ResetStep& step : plan) {
        if (!step.applied || !*step.applied) {
            continue;
        }
        if (!commits) {
            step.readBack =
                fail(commits.error().kind,
                     "The offset was reset, but could not be read back to confirm it. " + commits.error().summary);
        } else if (commits->contains(step.place)) {
            step.readBack = commits->at(step.place);
        } else {
            step.readBack = fail(ErrorKind::NotFound, "The group has no commit.");
        }
    }
}

} // namespace

Result<ResetPlan> applyReset(const GatedCluster& cluster, const QString& group, ResetPlan plan,
                             const std::stop_token& stop)
{
    Offsets offsets;
    for (const ResetStep& step : plan) {
        if (step.target) {
            offsets[step.place] = *step.target;
        }
    }
    if (offsets.empty()) {
        return fail(ErrorKind::InvalidInput, "No partition can be reset.",
                    plan.empty() ? "" : plan.front().target.error().text());
    }
    GroupAdmin* groups = cluster->groups();
    const QString action = resetAction(*cluster, group, offsets);
    const auto ready = checkPossible(cluster, groups, "reset groups", action).and_then([&] {
        return checkResettable(*cluster, group, stop);
    });
    if (!ready) {
        return Failure(ready.error());
    }
    refreshCurrent(plan, groups->commits({group}, stop).front().value_or(Commits()));
    const auto moving = movedPositions(*cluster, plan);
    const auto answers = cluster.gate().pass(
        {action, moving, std::ssize(plan), offsetEdits(*ready, moving)}, stop,
        [&](const Permit& permit) { return groups->commit(permit, group, offsets, stop); },
        [&](const Result<Commits>& answered) {
            noteAnswers(plan, *answered);
            return resetReport(*cluster, *ready, plan);
        });
    if (!answers) {
        return Failure(answers.error());
    }
    noteReadBack(plan, stop.stop_requested() ? cancelled() : groups->commits({group}, stop).front());
    return plan;
}

QString resetOutcome(const ResetPlan& plan)
{
    const ChangeCounts counts = countSteps(plan);
    const qint64 confirmed = std::ssize(plan) - std::ranges::count_if(plan, &ResetStep::failed);
    QStringList sentences{QString("Reset and read back %1.").arg(format::counted(confirmed, "partition"))};
    if (confirmed < counts.done) {
        sentences = {QString("Reset %1, of which %2 could be confirmed.")
                         .arg(format::counted(counts.done, "partition"), format::count(confirmed))};
    }
    for (const auto& [count, fate] : {std::pair{counts.failed, "%1 failed."},
                                      {counts.unknown, "The outcome of %1 is unknown."},
                                      {counts.untried(), "%1 not tried, because the reset was stopped."}}) {
        if (count > 0) {
            sentences.append(QString(fate).arg(format::count(count)));
        }
    }
    return sentences.join(' ');
}

Result<Commits> deleteCommits(const GatedCluster& cluster, const QString& group,
                              const QMap<QString, QList<int>>& partitions, const std::stop_token& stop)
{
    CommitDeletion* deletion = cluster->groups() ? cluster->groups()->commitDeletion() : nullptr;
    Intent intent{QString("Delete the offsets of group %1 on %2").arg(group, partitions.keys().join(", "))};
    const auto commits = checkPossible(cluster, deletion, "delete a group's offsets", intent.action).and_then([&] {
        return cluster->groups()->settledCommits(group, stop);
    });
    if (!commits) {
        return Failure(commits.error());
    }
    Offsets chosen;
    for (const auto& [place, offset] : *commits) {
        const auto named = partitions.find(place.topic);
        if (named != partitions.end() && (named->isEmpty() || named->contains(place.partition))) {
            chosen[place] = offset.value_or(unknownOffset);
            intent.values.push_back({logName(place), offset ? QString::number(*offset) : valueNotRead});
        }
    }
    if (chosen.empty()) {
        return fail(ErrorKind::NotFound,
                    QString("The group '%1' has no committed offsets on the chosen partitions.").arg(group));
    }
    intent.requested = std::ssize(chosen);
    const Group described = cluster->groups()->describe({group}, stop).front().value_or(Group{group});
    intent.edits = offsetEdits(described, intent.values);
    return cluster.gate().pass(
        intent, stop, [&](const Permit& permit) { return deletion->deleteCommits(permit, group, chosen, stop); },
        [&](const Result<Commits>& answers) {
            ChangeCounts counts{*intent.requested};
            std::vector<ValueChange> deleted;
            for (const auto& [place, answer] : *answers) {
                if (answer) {
                    ++counts.done;
                    deleted.push_back({logName(place), QString::number(*answer)});
                } else {
                    ++(answer.error().leavesDoubt() ? counts.unknown : counts.failed);
                }
            }
            return ChangeReport{counts.outcome(), counts.text("offset", "deleted", "not tried"), counts, deleted,
                                offsetEdits(described, deleted)};
        });
}

Result<> deleteGroup(const GatedCluster& cluster, const QString& group, const std::stop_token& stop)
{
    GroupAdmin* groups = cluster->groups();
    Intent intent{cluster->dialect().text(Phrase::DeleteGroupAction).arg(group)};
    if (auto possible = checkPossible(cluster, groups, "delete groups", intent.action); !possible) {
        return possible;
    }
    const auto found = groups->describe({group}, stop).front();
    if (!found && found.error().kind != ErrorKind::NotFound) {
        return Failure(found.error());
    }
    if (found && found->kind == GroupKind::ConsumerGroup && found->active) {
        return checkIdle(*found, "It cannot be deleted");
    }
    const Result<Commits> commits = found ? groups->commits({group}, stop).front() : Commits();
    if (!commits) {
        intent.values.push_back({"offsets", valueNotRead});
    }
    for (const auto& [place, offset] : commits.value_or(Commits())) {
        intent.values.push_back({logName(place), offset ? cluster->positionText(place, *offset) : valueNotRead});
    }
    if (found) {
        intent.edits = offsetEdits(*found, intent.values);
    }
    return cluster.gate().pass(intent, stop, [&](const Permit& permit) { return groups->remove(permit, group, stop); });
}

} // namespace topicscope
