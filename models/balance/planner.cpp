#include "models/balance/planner.h"

#include "models/balance/disk_evener.h"
#include "models/balance/leader_evener.h"
#include "models/balance/plan_check.h"
#include "models/balance/plan_notes.h"
#include "models/balance/replica_chooser.h"
#include "models/balance/traffic_evener.h"
#include "models/base/format.h"
#include "models/cluster/changes.h"

#include <QRegularExpression>

#include <ranges>

namespace topicscope {
namespace {

class Planner {
public:
    Planner(const Snapshot& snapshot, const Goal& goal)
        : m_snapshot(snapshot), m_goal(goal),
          m_drained(goal.kind == Goal::Kind::Drain ? goal.brokers : std::vector<int>()),
          m_placement(snapshot, goal.kind == Goal::Kind::Even ? goal.brokers : m_drained, goal.diskPercent)
    {
        m_plan.clusterId = snapshot.clusterId;
    }

    Plan even()
    {
        const std::vector<int> crowded =
            largestFirst([this](int partition) { return m_placement.settled(partition) && !spread(partition); });
        std::vector<TopicPartition> spreadNow;
        std::vector<TopicPartition> stillCrowded;
        for (const int partition : crowded) {
            (chooseReplicas(m_placement, partition, factorOf(partition), {}) == Choice::Made ? spreadNow : stillCrowded)
                .push_back(sourceOf(partition).place);
        }
        note(spreadNow, "The replicas of %1 share a rack, so the plan first spreads them across racks.");
        note(stillCrowded, "The replicas of %1 share a rack, because the brokers in other racks have no room.");
        const double spareBytes = evenOutDisks(m_placement, m_placement.eligibleNodes(), false);
        const std::vector<int> free = largestFirst([this](int partition) {
            return m_placement.settled(partition) && spread(partition) &&
                   std::ranges::all_of(m_placement.replicas(partition),
                                       [this](int node) { return m_placement.nodes()[node].eligible; });
        });
        evenOutLeaders(m_placement, free);
        relieveBusyLeaders(m_placement, free, spareBytes);

        m_plan.notes +=
            whyUneven(m_placement, m_placement.eligibleNodes(), m_goal.diskPercent) + whyTrafficUneven(m_placement);
        note(placesWhere([this](int partition) {
                 return sourceOf(partition).actingLeader && m_placement.settled(partition) &&
                        !m_placement.changed(partition);
             }),
             "The preferred replica does not lead %1. Elect the preferred leaders too, or the leaders stay uneven.");
        note(placesWhere([this](int partition) { return !m_placement.settled(partition); }),
             "The plan leaves %1 alone: offline, out of sync, moving already or of unknown size.");
        return finish();
    }

    Plan fill()
    {
        std::vector<int> receivers;
        std::ranges::transform(m_goal.brokers, std::back_inserter(receivers),
                               [this](int id) { return m_placement.nodeOf(id); });
        evenOutDisks(m_placement, receivers, true);
        evenOutLeaders(m_placement, largestFirst([this](int partition) { return m_placement.changed(partition); }));
        m_plan.notes += whyUneven(m_placement, receivers, m_goal.diskPercent);
        return finish();
    }

    Result<Plan> drain()
    {
        const std::vector<int> affected = largestFirst([this](int partition) {
            return std::ranges::any_of(sourceOf(partition).replicas,
                                       [this](int id) { return contains(m_drained, id); });
        });
        std::vector<TopicPartition> tooWide;
        for (const int partition : affected) {
            if (!sourceOf(partition).moving && factorOf(partition) > brokersOpenTo(partition)) {
                tooWide.push_back(sourceOf(partition).place);
            }
        }
        if (!tooWide.empty()) {
            return invalid(
                QString("The drain would leave too few brokers for the replicas of %1.").arg(placesText(tooWide)),
                "Each replica needs a broker of its own. Add a broker, or lower the replication factor first.");
        }
        m_plan.drained = m_drained;
        replace(affected, std::nullopt);
        evenOutLeaders(m_placement, largestFirst([this](int partition) {
                           const std::vector<int>& replicas = m_placement.replicas(partition);
                           return m_placement.settled(partition) &&
                                  !m_placement.heldBefore(partition, replicas.front());
                       }));
        return finish();
    }

    Result<Plan> changeFactor()
    {
        const std::vector<int> all =
            largestFirst([this](int partition) { return sourceOf(partition).place.topic == m_goal.topic; });
        if (all.empty()) {
            return noSuchTopic(m_goal.topic);
        }
        if (m_goal.factor < 1 || m_goal.factor > std::ssize(m_placement.eligibleNodes())) {
            return invalid(QString("The replication factor must be from 1 to %1, the number of live brokers.")
                               .arg(m_placement.eligibleNodes().size()));
        }
        std::vector<int> affected;
        for (const int partition : all) {
            if (const auto valid = checkFactor(sourceOf(partition), m_goal.factor); !valid) {
                return Failure(valid.error());
            }
            if (factorOf(partition) != m_goal.factor || sourceOf(partition).moving) {
                affected.push_back(partition);
            }
            if (factorOf(partition) > m_goal.factor && !sourceOf(partition).minIsr && m_plan.notes.isEmpty()) {
                m_plan.notes.append(unknownMinIsrNote(m_goal.topic));
            }
        }
        if (const int minIsr = sourceOf(all.front()).minIsr.value_or(0); m_goal.factor < minIsr) {
            return invalid(
                QString("The topic has min.insync.replicas=%1, so it needs at least that many replicas.").arg(minIsr));
        }
        replace(affected, m_goal.factor);
        return finish();
    }

private:
    [[nodiscard]] const Snapshot::Partition& sourceOf(int partition) const { return m_snapshot.partitions[partition]; }
    [[nodiscard]] int factorOf(int partition) const { return static_cast<int>(sourceOf(partition).replicas.size()); }
    [[nodiscard]] bool spread(int partition) const
    {
        return m_placement.spreadOverRacks(m_placement.replicas(partition));
    }

    /// The brokers that could hold the partition after a drain. A dead broker keeps its replica unless it is drained.
    [[nodiscard]] qsizetype brokersOpenTo(int partition) const
    {
        return std::ssize(m_placement.eligibleNodes()) +
               std::ranges::count_if(sourceOf(partition).replicas,
                                     [this](int id) { return !m_snapshot.find(id)->live && !contains(m_drained, id); });
    }

    template <class Wanted>
    [[nodiscard]] std::vector<int> largestFirst(const Wanted& wanted) const
    {
        std::vector<int> partitions;
        std::ranges::copy_if(std::views::iota(0, m_placement.partitionCount()), std::back_inserter(partitions), wanted);
        std::ranges::stable_sort(partitions, std::greater(),
                                 [this](int partition) { return m_placement.size(partition); });
        return partitions;
    }

    template <class Wanted>
    [[nodiscard]] std::vector<TopicPartition> placesWhere(const Wanted& wanted) const
    {
        std::vector<TopicPartition> places;
        std::ranges::transform(largestFirst(wanted), std::back_inserter(places),
                               [this](int partition) { return sourceOf(partition).place; });
        return places;
    }

    /// Chooses new replicas for partitions that the goal requires to change.
    void replace(const std::vector<int>& partitions, std::optional<int> factor)
    {
        std::vector<TopicPartition> offline;
        std::vector<TopicPartition> moving;
        std::vector<TopicPartition> homeless;
        std::vector<TopicPartition> behind;
        for (const int partition : partitions) {
            const Snapshot::Partition& source = sourceOf(partition);
            if (source.offline ||
                std::ranges::none_of(source.replicas, [this](int id) { return m_snapshot.find(id)->live; })) {
                offline.push_back(source.place);
            } else if (source.moving) {
                moving.push_back(source.place);
            } else if (const Choice choice =
                           chooseReplicas(m_placement, partition, factor.value_or(factorOf(partition)), m_drained);
                       choice != Choice::Made) {
                (choice == Choice::NoRoom ? homeless : behind).push_back(source.place);
            }
        }
        note(behind, "The plan leaves out %1: keeping the replicas spread across racks would leave fewer in sync than "
                     "min.insync.replicas.");
        note(offline, "The plan leaves out %1: there is no leader to copy from.");
        note(moving, "The plan leaves out %1: another move is under way.");
        note(homeless, "The plan leaves out %1: every broker in a suitable rack would end up over " +
                           QString::number(m_goal.diskPercent) + "% full.");
        m_plan.complete = offline.empty() && moving.empty() && homeless.empty() && behind.empty();
    }

    void note(const std::vector<TopicPartition>& places, const QString& sentence)
    {
        if (!places.empty()) {
            m_plan.notes.append(sentence.arg(placesText(places)));
        }
    }

    Plan finish()
    {
        m_plan.moves = m_placement.moves();
        m_plan.notes += caveatsOf(m_snapshot, m_plan.moves, m_goal.diskPercent);
        return std::move(m_plan);
    }

    const Snapshot& m_snapshot;
    const Goal& m_goal;
    const std::vector<int> m_drained;
    Placement m_placement;
    Plan m_plan;
};

Result<> checkBrokers(const Snapshot& snapshot, const Goal& goal)
{
    if (goal.brokers.empty()) {
        return invalid("Name at least one broker.");
    }
    for (const int id : goal.brokers) {
        const Snapshot::Broker* broker = snapshot.find(id);
        if (!broker) {
            return fail(ErrorKind::NotFound, QString("The cluster has no broker %1.").arg(id));
        }
        if (!broker->live && goal.kind == Goal::Kind::Fill) {
            return invalid(QString("Broker %1 is down, so nothing can move to it.").arg(id));
        }
    }
    return {};
}

Result<Plan> planByHand(const Snapshot& snapshot, const Goal& goal)
{
    const TopicPartition place{goal.topic, goal.partition};
    const Snapshot::Partition* partition = snapshot.find(place);
    if (!partition) {
        return fail(ErrorKind::NotFound, QString("Partition %1 does not exist.").arg(logName(place)));
    }
    return checkPlan({snapshot.clusterId, {{place, partition->replicas, goal.brokers}}}, snapshot, goal.diskPercent,
                     RackRule::Refuse);
}

} // namespace

Result<Plan> planMoves(const Snapshot& snapshot, const Goal& goal)
{
    if (snapshot.brokers.size() > limits::plannedBrokers || snapshot.partitions.size() > limits::plannedPartitions) {
        return invalid(QString("The planner takes up to %1 brokers and %2 partitions.")
                           .arg(format::count(limits::plannedBrokers), format::count(limits::plannedPartitions)));
    }
    if (std::ranges::none_of(snapshot.brokers, &Snapshot::Broker::live)) {
        return invalid("No broker is up.");
    }
    switch (goal.kind) {
    case Goal::Kind::Drain:
        return checkBrokers(snapshot, goal).and_then([&] { return Planner(snapshot, goal).drain(); });
    case Goal::Kind::Fill:
        return checkBrokers(snapshot, goal).map([&] { return Planner(snapshot, goal).fill(); });
    case Goal::Kind::Factor:
        return Planner(snapshot, goal).changeFactor();
    case Goal::Kind::ByHand:
        return planByHand(snapshot, goal);
    case Goal::Kind::Even:
        break;
    }
    if (std::ranges::none_of(snapshot.brokers, [&](const Snapshot::Broker& each) {
            return each.live && !contains(goal.brokers, each.id);
        })) {
        return invalid("Every live broker is excluded from the plan.");
    }
    return (goal.brokers.empty() ? Result<>() : checkBrokers(snapshot, goal)).map([&] {
        return Planner(snapshot, goal).even();
    });
}

Result<std::vector<int>> parseBrokerIds(const QString& text)
{
    std::vector<int> ids;
    for (const QString& word : text.split(QRegularExpression("[,\\s]+"), Qt::SkipEmptyParts)) {
        bool isNumber = false;
        const int id = word.toInt(&isNumber);
        if (!isNumber || id < 0) {
            return invalid(QString("'%1' is not a broker id.").arg(word.left(40)), "Give ids such as 1,2.");
        }
        if (contains(ids, id)) {
            return invalid(QString("Broker %1 is named twice.").arg(id));
        }
        ids.push_back(id);
    }
    return ids.empty() ? invalid("Name at least one broker.", "Give ids such as 1,2.") : Result<std::vector<int>>(ids);
}

} // namespace topicscope
