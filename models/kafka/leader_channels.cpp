#include "models/kafka/leader_channels.h"

namespace topicscope::kafka {

std::shared_ptr<wire::Channel> LeaderChannels::to(const Endpoint& leader, bool mayBorrow)
{
    auto& own = m_own[leader.text()];
    if (!own) {
        own = m_client->newChannel(leader);
    }
    if (auto shared = mayBorrow && !own->connected() ? m_client->channel(leader) : nullptr;
        shared && shared->connected()) {
        own->postVersion(wire::FetchRequest::api, [](const Result<int>&) {});
        return shared;
    }
    return own;
}

std::optional<wire::Route> LeaderChannels::plannedRoute(const OffsetRange& range) const
{
    const auto leader = m_client->endpointOf(range.leader);
    if (!m_client->distant() || !leader || range.log.leaderEpoch < 0) {
        return std::nullopt;
    }
    return wire::Route{*leader, range.leader, range.log.leaderEpoch, wire::idFromText(range.log.topicId)};
}

} // namespace topicscope::kafka
