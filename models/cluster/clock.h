#pragma once

#include <chrono>

namespace topicscope {

/// Rates and deadlines use a clock that the user cannot set back.
using Clock = std::chrono::steady_clock;

inline double toSeconds(Clock::duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

inline Clock::duration fromSeconds(double seconds)
{
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

} // namespace topicscope
