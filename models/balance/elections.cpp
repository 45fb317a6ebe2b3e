#include "models/balance/elections.h"

#include "models/balance/plan.h"
#include "models/balance/snapshot.h"
#include "models/base/format.h"
#include "models/cluster/changes.h"

#include <ranges>

namespace topicscope {

QString ClusterElection::text() const
{
    if (elected.empty() && refused.empty()) {
        return "No leader needs to move.";
    }
    QString text = format::counted(std::ssize(elected), "leader") + " moved.";
    if (const auto places = std::views::keys(refused); !refused.empty()) {
        text += QString(" The leader election for %1 failed. %2")
                    .arg(placesText({places.begin(), places.end()}), refused.begin()->second.summary);
    }
    return text;
}

Refusals electInBatches(ReplicaMover& mover, const Permit& permit, const std::vector<TopicPartition>& places,
                        const std::stop_token& stop)
{
    constexpr size_t batch = 500;
    Refusals refusals;
    for (size_t first = 0; first < places.size(); first += batch) {
        refusals.merge(mover.electLeaders(
            permit, {places.begin() + first, places.begin() + std::min(first + batch, places.size())}, stop));
    }
    return refusals;
}

Result<ClusterElection> electAllPreferredLeaders(const GatedCluster& cluster, const std::stop_token& stop)
{
    Intent intent{"Elect the preferred leaders of the whole cluster"};
    const auto metadata = checkPossible(cluster, cluster->replicaMover(), "elect leaders", intent.action).and_then([&] {
        return readMetadataWithMoves(*cluster, stop);
    });
    if (!metadata) {
        return Failure(metadata.error());
    }
    std::vector<TopicPartition> places;
    for (const Topic& topic : metadata->topics) {
        for (const Partition& partition : topic.partitions) {
            if (partition.electable()) {
                places.push_back({topic.name, partition.id});
            }
        }
    }
    if (places.empty()) {
        return ClusterElection();
    }
    const auto leaderChange = [&](const TopicPartition& place) {
        const Partition& partition = *metadata->find(place);
        return ValueChange{"leader of " + logName(place), QString::number(*partition.leader),
                           QString::number(partition.replicas.front())};
    };
    intent.requested = places.size();
    std::ranges::transform(places, std::back_inserter(intent.values), leaderChange);
    const auto elect = [&](const Permit& permit) -> Result<ClusterElection> {
        ClusterElection election{places, electInBatches(*cluster->replicaMover(), permit, places, stop)};
        std::erase_if(election.elected, [&](const TopicPartition& place) { return election.refused.contains(place); });
        return election;
    };
    return cluster.gate().pass(intent, stop, elect, [&](const Result<ClusterElection>& election) {
        const qint64 unknown = std::ranges::count_if(std::views::values(election->refused), &Error::leavesDoubt);
        const ChangeCounts counts{std::ssize(places), std::ssize(election->elected),
                                  std::ssize(election->refused) - unknown, unknown};
        std::vector<ValueChange> values;
        std::ranges::transform(election->elected, std::back_inserter(values), leaderChange);
        return ChangeReport{counts.outcome(), election->text(), counts, values};
    });
}

} // namespace topicscope
