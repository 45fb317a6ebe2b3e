#include "models/balance/left_throttles.h"

#include "models/base/format.h"
#include "models/cluster/changes.h"

#include <ranges>

namespace topicscope {
namespace {

Result<Throttles> readSetThrottles(ReplicaMover& mover, const std::vector<ThrottleKey>& keys,
                                   const std::stop_token& stop)
{
    Throttles set;
    for (const auto& [key, value] : mover.readThrottles(keys, stop)) {
        // A topic that has been deleted since it was listed has no throttle.
        if (!value && value.error().kind == ErrorKind::NotFound && !key.topic.isEmpty()) {
            continue;
        }
        if (!value && value.error().kind == ErrorKind::Unsupported) {
            set[key] = valueNotRead;
        } else if (!value) {
            return Failure(value.error());
        } else if (!value->value_or("").isEmpty()) {
            set[key] = **value;
        }
    }
    return set;
}

} // namespace

Result<Throttles> readLeftThrottles(Cluster& cluster, const Metadata& metadata, bool withTopics,
                                    const std::stop_token& stop)
{
    ReplicaMover* mover = cluster.replicaMover();
    if (!mover) {
        return unsupported("read throttles");
    }
    std::vector<ThrottleKey> keys;
    for (const bool leaderSide : {true, false}) {
        for (const Broker& broker : metadata.brokers) {
            keys.push_back({.broker = broker.id, .leaderSide = leaderSide});
        }
        for (const Topic& topic : withTopics ? std::span(metadata.topics) : std::span<const Topic>()) {
            keys.push_back({.topic = topic.name, .leaderSide = leaderSide});
        }
    }
    return readSetThrottles(*mover, keys, stop).and_then([&](const Throttles& set) -> Result<Throttles> {
        if (set.empty()) {
            return set;
        }
        return mover->listMoves(stop).map([&](const OngoingMoves& moves) { return moves.empty() ? set : Throttles(); });
    });
}

Result<> removeThrottles(const GatedCluster& cluster, const Throttles& previewed, const std::stop_token& stop)
{
    ReplicaMover* mover = cluster->replicaMover();
    Intent intent{"Remove " + format::counted(std::ssize(previewed), "replication throttle")};
    const std::vector<ThrottleKey> keys(std::views::keys(previewed).begin(), std::views::keys(previewed).end());
    const auto moves = checkPossible(cluster, mover, "remove throttles", intent.action).and_then([&] {
        return mover->listMoves(stop);
    });
    const auto current = moves.and_then([&](const OngoingMoves&) { return readSetThrottles(*mover, keys, stop); });
    if (!current) {
        return Failure(current.error());
    }
    const auto sameValue = [](const auto& left, const auto& right) { return left.second == right.second; };
    if (!moves->empty() || !std::ranges::equal(*current, previewed, sameValue)) {
        return invalid("A move has begun or a throttle has changed since the preview, so nothing was removed.");
    }
    std::map<ThrottleKey, ThrottleValue> deletions;
    for (const auto& [key, value] : previewed) {
        deletions[key] = std::nullopt;
        intent.values.push_back({key.text(), value, std::nullopt});
    }
    return cluster.gate().pass(intent, stop, [&](const Permit& permit) -> Result<> {
        if (auto failures = mover->setThrottles(permit, deletions, stop); !failures.empty()) {
            Error& first = failures.begin()->second;
            first.inconclusive |= failures.size() < deletions.size();
            first.beforeSending &= failures.size() == deletions.size();
            return Failure(first);
        }
        // A broker hears of a changed config a moment after the controller has accepted it.
        const auto deadline = Clock::now() + std::chrono::seconds(5);
        do {
            if (const auto left = readSetThrottles(*mover, keys, stop); left && left->empty()) {
                return {};
            }
        } while (Clock::now() < deadline && sleepUntil(Clock::now() + std::chrono::milliseconds(200), stop));
        return fail(ErrorKind::OutcomeUnknown, "The removal was accepted, but a broker still reports a throttle.");
    });
}

} // namespace topicscope
