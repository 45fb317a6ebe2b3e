#pragma once

#include "models/cluster/offsets.h"

#include <array>
#include <deque>

namespace topicscope {

/// Lengthens the time between sweeps while most brokers are slow to answer, and shortens it again when they recover.
class PollPace {
public:
    static constexpr std::array stepSeconds{1, 2, 5, 10, 30};

    void add(const std::vector<OffsetReading>& sweep);
    /// The shortest polling interval that leaves the brokers idle most of the time. 0 while the brokers answer quickly.
    [[nodiscard]] std::chrono::milliseconds floor() const { return m_floor; }

private:
    /// The minimum interval that each recent sweep called for.
    std::deque<std::chrono::milliseconds> m_recent;
    std::chrono::milliseconds m_floor{0};
};

} // namespace topicscope
