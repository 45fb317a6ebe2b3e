#include "models/balance/plan_notes.h"

#include "models/balance/disk_evener.h"
#include "models/balance/leader_evener.h"
#include "models/base/format.h"
#include "models/cluster/changes.h"

#include <ranges>
#include <set>

namespace topicscope {
namespace {

qsizetype racksOf(const Snapshot& snapshot, const std::vector<int>& brokers)
{
    QSet<QString> racks;
    for (const int id : brokers) {
        racks.insert(snapshot.find(id)->rack);
    }
    racks.remove(QString());
    return racks.size();
}

enum class Obstacle { Coarseness, Racks, Disks, Unsettled, AlreadyHeld };

/// What blocks the most bytes on their way from one node to another.
Obstacle mainObstacle(const Placement& placement, int from, int to)
{
    std::map<Obstacle, std::int64_t> blocked{{Obstacle::Coarseness, 0}};
    for (int partition = 0; partition < placement.partitionCount(); ++partition) {
        if (!contains(placement.replicas(partition), from)) {
            continue;
        }
        const Placement::Veto veto = placement.veto(partition, from, to);
        Obstacle obstacle = Obstacle::Coarseness;
        if (!placement.settled(partition)) {
            obstacle = Obstacle::Unsettled;
        } else if (veto == Placement::Veto::Rack || !placement.spreadOverRacks(placement.replicas(partition))) {
            obstacle = Obstacle::Racks;
        } else if (veto == Placement::Veto::Disk) {
            obstacle = Obstacle::Disks;
        } else if (veto == Placement::Veto::AlreadyHolds) {
            obstacle = Obstacle::AlreadyHeld;
        }
        blocked[obstacle] += placement.size(partition);
    }
    // A replica that the receiver holds already explains nothing while other replicas are blocked too.
    blocked[Obstacle::AlreadyHeld] = std::min<std::int64_t>(blocked[Obstacle::AlreadyHeld], 1);
    return std::ranges::max_element(blocked, {}, [](const auto& entry) { return entry.second; })->first;
}

QString obstacleText(const Placement& placement, int from, int to, int diskPercent)
{
    const int receiver = placement.snapshot().brokers[to].id;
    switch (mainObstacle(placement, from, to)) {
    case Obstacle::Racks:
        return QString("Moving more to broker %1 would put two replicas of a partition in one rack.").arg(receiver);
    case Obstacle::Disks:
        return QString("Moving more to broker %1 would leave its disk over %2% full.").arg(receiver).arg(diskPercent);
    case Obstacle::Unsettled:
        return "Partitions that are offline, out of sync, moving or of unknown size stay where they are.";
    case Obstacle::AlreadyHeld:
        return QString("Broker %1 already has a replica of each partition that could move to it.").arg(receiver);
    case Obstacle::Coarseness:
        break;
    }
    return "The partitions are too few and too large to divide more evenly.";
}

} // namespace

QStringList whyUneven(const Placement& placement, const std::vector<int>& nodes, int diskPercent)
{
    const std::vector<int>& all = placement.eligibleNodes();
    const auto bytesOn = [&](int node) { return static_cast<double>(placement.nodes()[node].bytes); };
    const double mean = Load::of(all | std::views::transform(bytesOn)).sum / all.size();
    if (nodes.empty() || !(mean > 0)) {
        return {};
    }
    const int fullest = std::ranges::max(all, {}, bytesOn);
    const int emptiest = std::ranges::min(nodes, {}, bytesOn);
    const bool tooFull = contains(nodes, fullest) && bytesOn(fullest) > (1 + evenTolerance) * mean;
    if (!tooFull && bytesOn(emptiest) >= (1 - 2 * evenTolerance) * mean) {
        return {};
    }
    const int named = tooFull ? fullest : emptiest;
    const QString finding = QString("Broker %1 will hold %2, against an average of %3. ")
                                .arg(placement.snapshot().brokers[named].id)
                                .arg(format::bytes(bytesOn(named)), format::bytes(mean));
    const Snapshot::Partition& largest =
        *std::ranges::max_element(placement.snapshot().partitions, {}, &Snapshot::Partition::size);
    if (largest.size > (1 + evenTolerance) * mean) {
        return {finding +
                QString("Partition %1 alone holds %2, more than a broker's share, and a partition cannot be split.")
                    .arg(logName(largest.place), format::bytes(largest.size))};
    }
    if (fullest == emptiest) {
        return {finding + "No other broker has more data to give it."};
    }
    return {finding + obstacleText(placement, fullest, emptiest, diskPercent)};
}

QStringList whyTrafficUneven(const Placement& placement)
{
    const auto& partitions = placement.snapshot().partitions;
    const Load load = Load::of(partitions | std::views::transform(&Snapshot::Partition::bytesRate));
    const double mean = load.sum / placement.eligibleNodes().size();
    const std::vector<double> traffic = leaderTraffic(placement);
    const auto busiest = std::ranges::max_element(traffic);
    if (placement.eligibleNodes().size() < 2 || *busiest <= (1 + 2.5 * evenTolerance) * mean) {
        return {};
    }
    if (load.most <= (1 + evenTolerance) * mean) {
        return {QString("Broker %1 will lead %2 of traffic, against an average of %3. Reordering replicas cannot even "
                        "that out.")
                    .arg(placement.snapshot().brokers[busiest - traffic.begin()].id)
                    .arg(format::byteRate(*busiest), format::byteRate(mean))};
    }
    const auto hottest = std::ranges::find(partitions, load.most, &Snapshot::Partition::bytesRate);
    return {QString("Leader traffic cannot be even. Partition %1 alone receives %2 of all bytes written.")
                .arg(logName(hottest->place), format::percent(load.share(load.most)))};
}

QStringList caveatsOf(const Snapshot& snapshot, const std::vector<Move>& moves, int diskPercent)
{
    std::set<int> unknownDisks;
    std::vector<TopicPartition> unknownSizes;
    std::vector<TopicPartition> keepingDead;
    std::vector<TopicPartition> fewerRacks;
    bool copies = false;
    bool unknownRates = false;
    for (const Move& move : moves) {
        const std::vector<int> added = move.added();
        copies |= !added.empty();
        unknownRates |= !added.empty() && std::isnan(move.bytesRate);
        for (const int id : added) {
            if (const Snapshot::Broker* broker = snapshot.find(id); broker->totalBytes <= 0 || broker->freeBytes < 0) {
                unknownDisks.insert(id);
            }
        }
        if (std::ranges::any_of(move.after, [&](int id) { return !snapshot.find(id)->live; })) {
            keepingDead.push_back(move.place);
        }
        if (move.after.size() >= move.before.size() && racksOf(snapshot, move.after) < racksOf(snapshot, move.before)) {
            fewerRacks.push_back(move.place);
        }
        if (move.size < 0 && !added.empty()) {
            unknownSizes.push_back(move.place);
        }
    }
    QStringList notes;
    if (!unknownDisks.empty()) {
        notes.append(QString("The disk capacity of %1 is unknown, so the limit of %2% full was not checked there.")
                         .arg(brokersText({unknownDisks.begin(), unknownDisks.end()}).toLower())
                         .arg(diskPercent));
    }
    if (!fewerRacks.empty()) {
        notes.append(
            QString("The replicas of %1 will span fewer racks than now, so a rack failure would affect more of them.")
                .arg(placesText(fewerRacks)));
    }
    if (!keepingDead.empty()) {
        notes.append(
            QString("A replica of %1 stays on a broker that is down. The move may not end until that broker returns.")
                .arg(placesText(keepingDead)));
    }
    if (unknownRates) {
        notes.append("The write rate of some moving partitions is unknown, so the proposed throttle may be too low.");
    }
    if (copies && std::ranges::any_of(snapshot.partitions, &Snapshot::Partition::moving)) {
        notes.append("Other moves are under way. A broker has one throttle for all of its moves, so this plan's "
                     "throttle will also apply to the other moves on the same brokers.");
    }
    if (!unknownSizes.empty()) {
        notes.append(
            QString("The size of %1 is unknown. That data is left out of the totals and of the disk usage check.")
                .arg(placesText(unknownSizes)));
    }
    if (snapshot.sizesEstimated && copies) {
        notes.append("The brokers do not report partition sizes, so all sizes are estimated from sampled batches.");
    }
    return notes;
}

} // namespace topicscope
