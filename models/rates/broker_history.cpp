#include "models/rates/broker_history.h"

#include "models/rates/rate_history.h"

namespace topicscope {

void BrokerHistory::add(const Metadata& metadata, const Frame& rates, const Frame& byteRates, const Storage& storage)
{
    m_lastMs = rates.endMs;
    std::map<int, BrokerPoint> latest;
    for (const Broker& broker : metadata.brokers) {
        const std::int64_t stored = storage.diskOf(broker.id).bytes;
        latest[broker.id] = {rates.endMs / 1000.0, 0, 0, stored < 0 ? unknownRate : static_cast<float>(stored)};
    }
    size_t rateHint = 0;
    size_t byteHint = 0;
    for (const Topic& topic : metadata.topics) {
        const RateSlice messages{nullptr, rates.topic(topic.name, rateHint)};
        const RateSlice bytes{nullptr, byteRates.topic(topic.name, byteHint)};
        for (const Partition& partition : topic.partitions) {
            if (const auto led = latest.find(partition.leader.value_or(-1)); led != latest.end()) {
                led->second.rate += messages.rate(partition.id);
                led->second.byteRate += bytes.rate(partition.id);
            }
        }
    }
    for (const auto& [broker, point] : latest) {
        std::deque<BrokerPoint>& points = m_points[broker];
        points.push_back(point);
        while (points.front().seconds < point.seconds - RateHistory::keptMs / 1000.0) {
            points.pop_front();
        }
    }
}

const std::deque<BrokerPoint>& BrokerHistory::of(int broker) const
{
    static const std::deque<BrokerPoint> none;
    const auto found = m_points.find(broker);
    return found == m_points.end() ? none : found->second;
}

} // namespace topicscope
