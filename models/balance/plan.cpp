#include "models/balance/plan.h"

#include "models/base/format.h"
#include "models/cluster/changes.h"

namespace topicscope {

std::vector<int> Move::added() const
{
    std::vector<int> brokers = after;
    std::erase_if(brokers, [this](int broker) { return contains(before, broker); });
    return brokers;
}

std::int64_t Move::bytesToCopy() const
{
    return std::max<std::int64_t>(size, 0) * std::ssize(added());
}

QString Move::route() const
{
    return joinIds(before, ',') + " → " + joinIds(after, ',');
}

Plan Plan::rollback() const
{
    Plan undoing{clusterId, moves};
    for (Move& move : undoing.moves) {
        std::swap(move.before, move.after);
    }
    return undoing;
}

std::int64_t roomOnDisk(std::int64_t totalBytes, std::int64_t freeBytes, int diskPercent)
{
    if (totalBytes <= 0 || freeBytes < 0) {
        return INT64_MAX / 4;
    }
    return static_cast<std::int64_t>(static_cast<__int128_t>(totalBytes) * diskPercent / 100) -
           (totalBytes - freeBytes);
}

QString placesText(const std::vector<TopicPartition>& places)
{
    const QString others = " and " + format::counted(std::ssize(places) - 1, "other partition");
    return logName(places.front()) + (places.size() > 1 ? others : "");
}

} // namespace topicscope
