#include "models/rates/poll_pace.h"

#include <algorithm>

namespace topicscope {

namespace {

/// Several sweeps must agree, so that a single broker pause does not change the interval.
constexpr size_t agreeingSweeps = 3;
constexpr double intervalsPerAnswer = 2.5;

} // namespace

void PollPace::add(const std::vector<OffsetReading>& sweep)
{
    std::vector<float> waits;
    for (const OffsetReading& reading : sweep) {
        if (reading.offset != unknownOffset && !reading.held) {
            waits.push_back(reading.seconds);
        }
    }
    // An outage says nothing about response times, and slower polling would delay noticing its end.
    if (waits.empty()) {
        return;
    }
    const auto median = waits.begin() + std::ssize(waits) / 2;
    std::ranges::nth_element(waits, median);
    const double needed = std::min<double>(*median * intervalsPerAnswer, stepSeconds.back());
    m_recent.emplace_back(needed <= stepSeconds.front() ? 0 : *std::ranges::lower_bound(stepSeconds, needed) * 1000);
    if (m_recent.size() == agreeingSweeps) {
        const auto [least, most] = std::ranges::minmax(m_recent);
        m_floor = std::clamp(m_floor, least, most);
        m_recent.pop_front();
    }
}

} // namespace topicscope
