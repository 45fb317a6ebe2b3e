#include "models/kafka/range_fetch.h"

namespace topicscope::kafka {
namespace {

constexpr std::int64_t fetchBytesOfAllBrokers = 8 << 20;
constexpr std::int64_t mostFetchBytes = 4 << 20;
constexpr std::int64_t leastFetchBytes = 64 << 10;
/// Keeps the fetch of a short range small.
constexpr std::int64_t guessedBytesPerOffset = 2 << 10;
constexpr int tailWaitMs = 500;
/// A broker waits only if it has nothing to send. Some cancel a fetch from tiered storage when this time ends.
constexpr int boundedWaitMs = 2000;

} // namespace

wire::FetchRequest fetchRequestFor(const std::vector<RangeFetch*>& fetches, Isolation isolation, size_t brokers)
{
    const std::int64_t maxBytes =
        std::clamp(fetchBytesOfAllBrokers / static_cast<std::int64_t>(brokers), leastFetchBytes, mostFetchBytes);
    wire::FetchRequest request{.maxWaitMs =
                                   std::ranges::any_of(fetches, &RangeFetch::follows) ? tailWaitMs : boundedWaitMs,
                               .minBytes = 1,
                               .maxBytes = static_cast<std::int32_t>(maxBytes),
                               .isolationLevel = static_cast<std::int8_t>(isolation == Isolation::Committed ? 1 : 0)};
    const QString* topic = nullptr;
    for (const RangeFetch* fetch : fetches) {
        if (!topic || *topic != fetch->range.topic) {
            topic = &fetch->range.topic;
            request.topics.push_back({topic->toStdString(), fetch->route->topicId});
        }
        const std::int64_t offsetsLeft = std::min(fetch->range.to - fetch->fetchFrom.offset, maxBytes);
        // An epoch beyond the leader's own can only come from a damaged batch, and the broker would refuse it.
        const int lastEpoch = fetch->fetchFrom.lastEpoch <= fetch->route->leaderEpoch ? fetch->fetchFrom.lastEpoch : -1;
        request.topics.back().partitions.push_back(
            {.partition = fetch->range.partition,
             .currentLeaderEpoch = fetch->route->leaderEpoch,
             .fetchOffset = fetch->fetchFrom.offset,
             .lastFetchedEpoch = std::max(lastEpoch, -1),
             .partitionMaxBytes = static_cast<std::int32_t>(
                 std::clamp(offsetsLeft * guessedBytesPerOffset, leastFetchBytes, maxBytes))});
    }
    return request;
}

} // namespace topicscope::kafka
