#include "models/admin/undo.h"

#include "models/admin/access_plans.h"
#include "models/admin/config_plans.h"
#include "models/admin/group_plans.h"
#include "models/base/format.h"
#include "models/cluster/changes.h"
#include "models/groups/group_changes.h"

#include <QHash>

namespace topicscope {
namespace {

void noteLaterChange(BatchItem& item, const std::optional<QString>& left)
{
    const QString what = left ? "set it to " + *left : "removed it";
    item.note = QString("This value has changed again since the logged change %1. %2").arg(what, item.note).trimmed();
    item.risky = true;
}

Result<Batch> planConfigUndo(const GatedCluster& cluster, const std::vector<Edit>& edits, const std::stop_token& stop)
{
    const Scope scope = edits.front().scope;
    std::vector<ConfigUpdate> updates;
    QHash<QString, std::optional<QString>> left;
    for (const Edit& edit : edits) {
        if (updates.empty() || updates.back().name != edit.name) {
            updates.push_back({edit.name});
        }
        updates.back().values[edit.key] = edit.before;
        left[itemSubject(scope, edit.name) + '\n' + edit.key] = edit.after;
    }
    return planConfigChanges(cluster, scope, updates, stop).map([&](Batch batch) {
        for (BatchItem& item : batch.items()) {
            const auto& shown = item.value.before;
            const bool own = shown && !shown->endsWith(inheritedMark);
            const auto expected = left.value(item.subject + '\n' + item.value.item);
            if (!item.obstacle && (own && expected ? !meanTheSame(*shown, *expected) : own != expected.has_value())) {
                noteLaterChange(item, expected);
            }
        }
        return batch;
    });
}

/// An ACL either exists or does not, so a later change can only have undone the logged one already.
Result<Batch> planAclUndo(const GatedCluster& cluster, const std::vector<Edit>& edits, const std::stop_token& stop)
{
    std::vector<Acl> toAdd;
    std::vector<Acl> toDelete;
    for (const Edit& edit : edits) {
        (edit.before ? toAdd : toDelete).push_back(Acl::decoded(edit.name));
    }
    return planAclChanges(cluster, toAdd, toDelete, stop);
}

TopicPartition placeOf(const Edit& edit)
{
    return {edit.key.section(':', 0, -2), edit.key.section(':', -1).toInt()};
}

std::optional<QString> commitText(const Commits& commits, const TopicPartition& place)
{
    const auto commit = commits.find(place);
    return commit != commits.end() && commit->second ? std::optional(QString::number(*commit->second)) : std::nullopt;
}

BatchItem offsetItem(const Edit& edit, const Commits& commits)
{
    BatchItem item{"group " + edit.name, {edit.key, commitText(commits, placeOf(edit)), edit.before}};
    if (item.value.before != edit.after) {
        noteLaterChange(item, edit.after);
    }
    return item;
}

/// Fails if the group has committed on any of the partitions since the preview.
Result<> checkCommitsAsPreviewed(Cluster& cluster, const QString& group, const ResetPlan& plan,
                                 const std::stop_token& stop)
{
    return cluster.groups()->settledCommits(group, stop).and_then([&](const Commits& now) {
        const bool same = std::ranges::all_of(plan, [&](const ResetStep& step) {
            return commitText(now, step.place) ==
                   (step.current ? std::optional(QString::number(*step.current)) : std::nullopt);
        });
        return same ? Result<>() : changedSincePreview();
    });
}

std::vector<Result<>> restoreOffsets(const GatedCluster& cluster, const QString& group, const ResetPlan& plan,
                                     const std::stop_token& stop)
{
    const auto applied = checkCommitsAsPreviewed(*cluster, group, plan, stop).and_then([&] {
        return applyReset(cluster, group, plan, stop);
    });
    if (!applied) {
        return {plan.size(), Failure(applied.error())};
    }
    std::vector<Result<>> results;
    for (const ResetStep& step : *applied) {
        const bool unconfirmed = step.applied && *step.applied && step.failed();
        results.push_back(unconfirmed ? fail(ErrorKind::OutcomeUnknown, step.remark())
                                      : step.applied.value_or(Result<>()));
    }
    return results;
}

Result<> addOffsetRestoring(Batch& batch, const GatedCluster& cluster, const std::vector<Edit>& edits,
                            const Commits& commits, const std::stop_token& stop)
{
    ResetRequest request{.group = edits.front().name, .to = ResetRequest::To::Listed};
    std::map<TopicPartition, BatchItem> itemsByPlace;
    for (const Edit& edit : edits) {
        request.partitions[placeOf(edit).topic].append(placeOf(edit).partition);
        request.listed[placeOf(edit)] = edit.before->toLongLong();
        itemsByPlace[placeOf(edit)] = offsetItem(edit, commits);
    }
    return planReset(*cluster, request, stop).map([&](const ResetPlan& whole) {
        ResetPlan plan;
        std::vector<BatchItem> items;
        for (const ResetStep& step : whole) {
            BatchItem item = itemsByPlace[step.place];
            if (!step.target) {
                batch.skip(item, step.target.error());
                continue;
            }
            item.value.after = QString::number(*step.target);
            item.note = (item.note + ' ' + step.note).trimmed();
            plan.push_back(step);
            items.push_back(item);
        }
        batch.add(items, [=](const std::stop_token& stopped) {
            return restoreOffsets(cluster, request.group, plan, stopped);
        });
    });
}

Result<Batch> planOffsetUndo(const GatedCluster& cluster, const std::vector<Edit>& edits, const std::stop_token& stop)
{
    const QString group = edits.front().name;
    const auto commits = checkResettable(*cluster, group, stop).and_then([&](const Group&) {
        return cluster->groups()->settledCommits(group, stop);
    });
    const auto metadata = cluster->metadata(Cluster::Detail::None, stop);
    if (const auto error = firstError(commits, metadata)) {
        return Failure(*error);
    }
    // Committing to a group that is gone makes a consumer group, whose name a share group could then not take.
    if (edits.front().scope == Scope::ShareGroup &&
        cluster->groups()->describe({group}, stop).front().value_or(Group()).protocol != "share") {
        return invalid(QString("The share group '%1' no longer exists.").arg(group));
    }
    Batch batch;
    ResetPlan previewed;
    std::vector<Edit> toRestore;
    std::vector<BatchItem> toDelete;
    QMap<QString, QList<int>> partitionsToDelete;
    for (const Edit& edit : edits) {
        const BatchItem item = offsetItem(edit, *commits);
        if (item.value.before == edit.before) {
            batch.skipNeedless(item, "The offset has this value already.");
        } else if (!metadata->find(placeOf(edit))) {
            batch.skip(item, {ErrorKind::NotFound, "The partition no longer exists."});
        } else if (edit.before) {
            toRestore.push_back(edit);
        } else if (edit.scope == Scope::ShareGroup) {
            batch.skip(item, invalid("A share group's offsets can be deleted only for a whole topic.").value());
        } else {
            toDelete.push_back(item);
            previewed.push_back({placeOf(edit), item.value.before->toLongLong()});
            partitionsToDelete[placeOf(edit).topic].append(placeOf(edit).partition);
        }
    }
    if (const auto added =
            toRestore.empty() ? Result<>() : addOffsetRestoring(batch, cluster, toRestore, *commits, stop);
        !added) {
        return Failure(added.error());
    }
    batch.add(toDelete, [=](const std::stop_token& stopped) {
        return std::vector(toDelete.size(), checkCommitsAsPreviewed(*cluster, group, previewed, stopped).and_then([&] {
            return deleteCommitsAndConfirm(cluster, group, partitionsToDelete, stopped);
        }));
    });
    return batch;
}

} // namespace

Result<> checkUndoable(const Gate& gate, const Activity& change)
{
    if (change.edits.empty()) {
        return invalid("Only changes to configs, policies, quotas, ACLs and a consumer group's offsets can be undone.");
    }
    if (!gate.isSameCluster(change)) {
        return invalid("This change was made on another cluster.", "Open that connection to undo it.");
    }
    return {};
}

Result<Batch> planUndo(const GatedCluster& cluster, const Activity& change, const std::stop_token& stop)
{
    const auto plan = [&] {
        // The edits of one entry are all of one scope.
        const Scope scope = change.edits.front().scope;
        if (scope == Scope::Group || scope == Scope::ShareGroup) {
            return planOffsetUndo(cluster, change.edits, stop);
        }
        return scope == Scope::Acl ? planAclUndo(cluster, change.edits, stop)
                                   : planConfigUndo(cluster, change.edits, stop);
    };
    return checkUndoable(cluster.gate(), change).and_then(plan).map([&](Batch planned) {
        Batch batch("Undo: " + change.action.left(200));
        if (change.valuesLeftOut > 0) {
            batch.warn(format::counted(change.valuesLeftOut, "more value") +
                       " did not fit in the activity log, and cannot be restored.");
        } else if (change.values.size() > change.edits.size()) {
            batch.warn(
                "Secrets and values that could not be read are not in the activity log, and cannot be restored.");
        }
        batch.append(std::move(planned));
        return batch;
    });
}

} // namespace topicscope
