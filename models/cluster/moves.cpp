#include "models/cluster/moves.h"

namespace topicscope {

std::vector<int> OngoingMove::target() const
{
    std::vector<int> kept = replicas;
    std::erase_if(kept, [this](int id) { return contains(removing, id); });
    return kept;
}

void markMoves(Metadata& metadata, const OngoingMoves& moves)
{
    for (const auto& [place, move] : moves) {
        const auto topic = std::ranges::lower_bound(metadata.topics, place.topic, {}, &Topic::name);
        const Partition* listed = metadata.find(place);
        if (listed && std::ranges::is_permutation(listed->replicas, move.replicas)) {
            topic->partitions[place.partition].adding = move.adding;
            topic->partitions[place.partition].removing = move.removing;
        }
    }
}

bool mayHaveMoves(const Metadata& metadata)
{
    return std::ranges::any_of(metadata.topics, [](const Topic& topic) {
        return std::ranges::any_of(topic.partitions, &Partition::underReplicated);
    });
}

QString ThrottleKey::configName() const
{
    return QString("%1.replication.throttled.%2")
        .arg(leaderSide ? "leader" : "follower", topic.isEmpty() ? "rate" : "replicas");
}

QString ThrottleKey::text() const
{
    return configName() + (topic.isEmpty() ? QString(" of broker %1").arg(broker) : " of topic " + topic);
}

} // namespace topicscope
