#pragma once

#include "models/rates/frame.h"
#include "models/rates/storage.h"

#include <deque>

namespace topicscope {

struct BrokerPoint {
    /// Since the epoch.
    double seconds = 0;
    /// Of the partitions that the broker leads. Unknown if any of theirs is.
    float rate = unknownRate;
    float byteRate = unknownRate;
    float storedBytes = unknownRate;
};

/// Each broker's load over the last hour. A partition counts for the broker that led it at the time.
class BrokerHistory {
public:
    static constexpr qint64 stepMs = 2000;

    /// Whether a step has passed since the last point.
    [[nodiscard]] bool due(const Frame& rates) const { return rates.endMs - m_lastMs >= stepMs * 9 / 10; }
    void add(const Metadata& metadata, const Frame& rates, const Frame& byteRates, const Storage& storage);
    /// Oldest first. There are no points for the time in which the broker was down.
    [[nodiscard]] const std::deque<BrokerPoint>& of(int broker) const;

private:
    std::map<int, std::deque<BrokerPoint>> m_points;
    qint64 m_lastMs = 0;
};

} // namespace topicscope
