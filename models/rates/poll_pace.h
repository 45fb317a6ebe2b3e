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
    /// The shortest interval that leaves the brokers idle for most of it. 0 while they are quick.
    [[nodiscard]] std::chrono::milliseconds floor() const { return m_floor; }

private:
    /// What each of the last sweeps called for.
    std::deque<std::chrono::milliseconds> m_recent;
    std::chrono::milliseconds m_floor{0};
};

} // namespace topicscope
