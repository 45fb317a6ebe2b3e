#include "models/admin/group_plans.h"

#include "models/base/format.h"
#include "models/cluster/changes.h"
#include "models/groups/group_changes.h"

namespace topicscope {
namespace {

QString groupsText(const GroupAdmin& admin, const QStringList& groups)
{
    const QString noun = admin.kind() == GroupKind::Subscription ? "subscription" : "group";
    return groups.size() == 1 ? noun + ' ' + groups.front() : format::counted(groups.size(), noun);
}

QString commitsText(const Result<Commits>& commits)
{
    if (!commits) {
        return valueNotRead;
    }
    QStringList topics;
    for (const auto& [place, offset] : *commits) {
        topics.append(shortName(place.topic));
    }
    topics.removeDuplicates();
    return topics.isEmpty() ? "no commits" : "commits on " + topics.join(", ");
}

Result<> deleteGroupAndConfirm(const GatedCluster& cluster, const QString& group, const std::stop_token& stop)
{
    const auto isGone = [&]() -> Result<bool> {
        const auto now = cluster->groups()->describe({group}, stop).front();
        return !now && now.error().kind == ErrorKind::NotFound ? true : now.map([](const Group&) { return false; });
    };
    return deleteGroup(cluster, group, stop).and_then([&] { return awaitReadBack(isGone, stop); });
}

Result<> clearBacklog(const GatedCluster& cluster, const Group& previewed, const std::stop_token& stop)
{
    Intent intent{"Clear the backlog of subscription " + previewed.name};
    for (const auto& [place, cursor] : previewed.cursors) {
        intent.values.push_back({logName(place), cursor.text(), "the end"});
    }
    const auto isPastPreview = [&] {
        return cluster->groups()->describe({previewed.name}, stop).front().map([&](const Group& now) {
            return std::ranges::all_of(previewed.cursors, [&](const auto& each) {
                const auto cursor = now.cursors.find(each.first);
                return cursor != now.cursors.end() &&
                       (cursor->second.backlog == 0 || cursor->second.committed >= each.second.end);
            });
        });
    };
    const QString topic = previewed.cursors.begin()->first.topic;
    return cluster.gate()
        .pass(intent, stop,
              [&](const Permit& permit) {
                  return cluster->topicUpkeep()->clearBacklog(permit, topic, previewed.localName, stop);
              })
        .and_then([&] { return awaitReadBack(isPastPreview, stop); });
}

} // namespace

Result<Batch> planGroupDeletion(const GatedCluster& cluster, const QStringList& groups, const std::stop_token& stop)
{
    GroupAdmin* admin = cluster->groups();
    if (!admin) {
        return unsupported("delete groups");
    }
    const auto described = admin->describe(groups, stop);
    const auto commits = admin->commits(groups, stop);
    Batch batch("Delete " + groupsText(*admin, groups));
    batch.warn(cluster->dialect().text(Phrase::GroupDeletionEffect));
    for (qsizetype i = 0; i < groups.size(); ++i) {
        const BatchItem item{groups[i], {"group", commitsText(commits[i])}, {}, true};
        const auto idle = described[i].and_then([](const Group& group) {
            return group.kind == GroupKind::Subscription ? Result<>() : checkIdle(group, "It cannot be deleted");
        });
        if (idle) {
            batch.addOne(item, [cluster, name = groups[i]](const std::stop_token& stopped) {
                return deleteGroupAndConfirm(cluster, name, stopped);
            });
        } else {
            batch.skip(item, idle.error());
        }
    }
    return batch;
}

Result<> deleteCommitsAndConfirm(const GatedCluster& cluster, const QString& group,
                                 const QMap<QString, QList<int>>& partitions, const std::stop_token& stop)
{
    return deleteCommits(cluster, group, partitions, stop).and_then([&](const Commits& answers) -> Result<> {
        for (const auto& [place, answer] : answers) {
            if (!answer) {
                return Failure(inDoubtUnlessRefused(answer.error()));
            }
        }
        return awaitReadBack(
            [&] {
                return cluster->groups()->commits({group}, stop).front().map([&](const Commits& now) {
                    return std::ranges::none_of(answers, [&](const auto& each) { return now.contains(each.first); });
                });
            },
            stop);
    });
}

Result<Batch> planCommitDeletion(const GatedCluster& cluster, const QStringList& groups, const QString& topic,
                                 const std::stop_token& stop)
{
    GroupAdmin* admin = cluster->groups();
    if (!admin || !admin->commitDeletion()) {
        return unsupported("delete a group's offsets");
    }
    if (topic.isEmpty()) {
        return invalid("Name the topic.");
    }
    const auto described = admin->describe(groups, stop);
    const auto commits = admin->commits(groups, stop);
    Batch batch(QString("Delete the commits of %1 on %2").arg(groupsText(*admin, groups), topic));
    for (qsizetype i = 0; i < groups.size(); ++i) {
        const qint64 count = std::ranges::count_if(commits[i].value_or(Commits()),
                                                   [&](const auto& each) { return each.first.topic == topic; });
        const BatchItem item{groups[i],
                             {"commits on " + topic, format::counted(count, "partition")},
                             "If the group reads the topic again, auto.offset.reset decides where it starts.",
                             true};
        if (const auto error = firstError(described[i], commits[i])) {
            batch.skip(item, *error);
        } else if (count == 0) {
            batch.skipNeedless(item, "The group has no committed offsets on that topic.");
        } else if (described[i]->reads(topic)) {
            batch.skip(
                item,
                {ErrorKind::GroupActive, "The group is reading this topic now.", {}, "Stop its consumers first."});
        } else {
            batch.addOne(item, [cluster, topic, name = groups[i]](const std::stop_token& stopped) {
                return deleteCommitsAndConfirm(cluster, name, {{topic, {}}}, stopped);
            });
        }
    }
    return batch;
}

Result<Batch> planBacklogClearing(const GatedCluster& cluster, const QStringList& subscriptions,
                                  const std::stop_token& stop)
{
    if (!cluster->topicUpkeep() || !cluster->groups()) {
        return unsupported("clear a backlog");
    }
    Batch batch("Clear the backlog of " + groupsText(*cluster->groups(), subscriptions));
    batch.warn("Messages that arrive before you confirm are skipped too. The activity log keeps the old cursors.");
    const auto described = cluster->groups()->describe(subscriptions, stop);
    for (qsizetype i = 0; i < subscriptions.size(); ++i) {
        if (!described[i] || described[i]->cursors.empty()) {
            batch.skip({subscriptions[i], {"backlog"}},
                       firstError(described[i]).value_or(Error{.summary = "Its cursors could not be read."}));
            continue;
        }
        qint64 backlog = 0;
        for (const auto& [place, cursor] : described[i]->cursors) {
            backlog += cursor.backlog;
        }
        const BatchItem item{subscriptions[i],
                             {"backlog", format::count(backlog), "0"},
                             "The subscription's consumers will never receive these messages.",
                             true};
        if (backlog == 0) {
            batch.skipNeedless(item, "The subscription has no backlog.");
        } else {
            batch.addOne(item, [cluster, group = *described[i]](const std::stop_token& stopped) {
                return clearBacklog(cluster, group, stopped);
            });
        }
    }
    return batch;
}

} // namespace topicscope
