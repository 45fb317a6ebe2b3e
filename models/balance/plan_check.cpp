#include "models/balance/plan_check.h"

#include "models/balance/plan_notes.h"
#include "models/base/format.h"
#include "models/cluster/changes.h"

#include <set>

namespace topicscope {
namespace {

Failure stale(const QString& reason)
{
    return invalid("The plan is stale. " + reason, "Make a new plan.");
}

Result<> checkFresh(const Move& move, const Snapshot::Partition* partition)
{
    const QString name = logName(move.place);
    if (!partition) {
        return stale(QString("Partition %1 does not exist.").arg(name));
    }
    if (partition->moving) {
        return invalid(QString("Partition %1 is being moved already.").arg(name), "Wait until that move has ended.");
    }
    if (!move.before.empty() && partition->replicas != move.before && partition->replicas != move.after) {
        return stale(QString("The replicas of %1 were %2, and are now %3.")
                         .arg(name, joinIds(move.before, ','), joinIds(partition->replicas, ',')));
    }
    return {};
}

Result<> checkTargets(const Move& move, const Snapshot::Partition& partition, const Snapshot& snapshot)
{
    const QString name = logName(move.place);
    if (move.after.empty() || std::set(move.after.begin(), move.after.end()).size() < move.after.size()) {
        return invalid(
            QString("Partition %1 needs at least one replica, and each replica must be on a different broker.")
                .arg(name));
    }
    for (const int id : move.added()) {
        if (const Snapshot::Broker* broker = snapshot.find(id); !broker || !broker->live) {
            return invalid(QString("Partition %1 cannot move to broker %2, which %3.")
                               .arg(name, QString::number(id), broker ? "is down" : "is not in the cluster"));
        }
    }
    if (partition.offline) {
        return invalid(QString("Partition %1 has no leader to copy from.").arg(name),
                       "Start one of its brokers first.");
    }
    if (const auto valid = checkFactor(partition, std::ssize(move.after)); !valid) {
        return Failure(valid.error());
    }
    if (!keepsEnoughInSync(snapshot, partition, move.after)) {
        return invalid(QString("Partition %1 would be left with too few replicas that are in sync.").arg(name));
    }
    return {};
}

Result<> checkDisks(const Plan& plan, const Placement& placement, int diskPercent)
{
    for (const Move& move : plan.moves) {
        for (const int id : move.added()) {
            if (const std::int64_t room = placement.nodes()[placement.nodeOf(id)].room; room < 0) {
                return invalid(QString("The plan would leave the disk of broker %1 over %2% full, by %3.")
                                   .arg(id)
                                   .arg(diskPercent)
                                   .arg(format::bytes(-room)),
                               "Move less data to that broker, or raise the disk usage limit.");
            }
        }
    }
    return {};
}

} // namespace

Result<> checkFactor(const Snapshot::Partition& partition, qsizetype factor)
{
    if (factor < std::ssize(partition.replicas) && factor < partition.minIsr.value_or(0)) {
        return invalid(QString("The topic %1 has min.insync.replicas=%2, so it cannot have a replication factor of %3.")
                           .arg(partition.place.topic, QString::number(*partition.minIsr), QString::number(factor)),
                       "Writes with acks=all would fail. Lower min.insync.replicas first.");
    }
    return {};
}

QString unknownMinIsrNote(const QString& topic)
{
    return QString("The min.insync.replicas of %1 is unknown. Check that it is not above the new replication factor.")
        .arg(topic);
}

QStringList shrinkingTopics(const Plan& plan, const Snapshot& snapshot)
{
    QStringList topics;
    for (const Move& move : plan.moves) {
        if (const auto* partition = snapshot.find(move.place);
            partition && move.after.size() < partition->replicas.size()) {
            topics.append(move.place.topic);
        }
    }
    topics.removeDuplicates();
    return topics;
}

Result<Plan> checkPlan(const Plan& plan, const Snapshot& snapshot, int diskPercent, RackRule racks)
{
    if (!plan.clusterId.isEmpty() && plan.clusterId != snapshot.clusterId) {
        return invalid(QString("The plan is for another cluster. It names the cluster id %1, and this cluster's is %2.")
                           .arg(plan.clusterId, snapshot.clusterId));
    }
    Plan checked{.clusterId = snapshot.clusterId, .drained = plan.drained};
    if (plan.clusterId.isEmpty() && !snapshot.clusterId.isEmpty()) {
        checked.notes.append("The plan names no cluster id, so it may have been made for another cluster.");
    }
    if (std::ranges::any_of(plan.moves, [](const Move& move) { return move.before.empty(); })) {
        checked.notes.append("The plan does not record the replicas that it started from, so it may be stale.");
    }
    Placement placement(snapshot, {}, diskPercent);
    std::vector<TopicPartition> crowded;
    for (const Move& given : plan.moves) {
        const Snapshot::Partition* partition = snapshot.find(given.place);
        if (const auto fresh = checkFresh(given, partition); !fresh) {
            return Failure(fresh.error());
        }
        if (partition->replicas == given.after) {
            continue;
        }
        const Move& move = checked.moves.emplace_back(
            Move{given.place, partition->replicas, given.after, partition->size, partition->bytesRate});
        if (const auto valid = checkTargets(move, *partition, snapshot); !valid) {
            return Failure(valid.error());
        }
        std::vector<int> nodes;
        std::ranges::transform(move.after, std::back_inserter(nodes), [&](int id) { return placement.nodeOf(id); });
        placement.assign(static_cast<int>(partition - snapshot.partitions.data()), nodes);
        if (!placement.spreadOverRacks(nodes)) {
            crowded.push_back(move.place);
        }
        if (move.after.size() < move.before.size() && !partition->minIsr) {
            checked.notes.append(unknownMinIsrNote(move.place.topic));
        }
    }
    if (!crowded.empty()) {
        const QString finding = QString("The replicas of %1 would share a rack, although another rack is available.")
                                    .arg(placesText(crowded));
        if (racks == RackRule::Refuse) {
            return invalid(finding, "Choose brokers in different racks.");
        }
        checked.notes.append(finding);
    }
    checked.notes += caveatsOf(snapshot, checked.moves, diskPercent);
    checked.notes.removeDuplicates();
    return checkDisks(checked, placement, diskPercent).map([&] { return std::move(checked); });
}

} // namespace topicscope
