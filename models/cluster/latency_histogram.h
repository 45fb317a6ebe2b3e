#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace topicscope {

/// Counts durations in fixed memory, each to within 2%: every doubling is split into 32 buckets.
class LatencyHistogram {
public:
    void add(std::int64_t microseconds, std::int64_t count = 1)
    {
        const auto value = static_cast<std::uint32_t>(std::clamp<std::int64_t>(microseconds, 0, INT32_MAX));
        const int shift = std::max(static_cast<int>(std::bit_width(value)) - 6, 0);
        m_counts[shift * 32 + (value >> shift)] += count;
    }

    void merge(const LatencyHistogram& other)
    {
        std::ranges::transform(m_counts, other.m_counts, m_counts.begin(), std::plus());
    }

    /// In milliseconds; NaN if nothing was counted.
    [[nodiscard]] double percentileMs(double share) const
    {
        double rank = share * static_cast<double>(std::accumulate(m_counts.begin(), m_counts.end(), std::int64_t{0}));
        for (int bucket = 0; bucket < std::ssize(m_counts); ++bucket) {
            rank -= static_cast<double>(m_counts[bucket]);
            if (m_counts[bucket] > 0 && rank <= 0) {
                const int shift = std::max(bucket / 32 - 1, 0);
                return std::ldexp(bucket - shift * 32 + 0.5, shift) / 1000;
            }
        }
        return std::nan("");
    }

private:
    std::array<std::int64_t, 27 * 32> m_counts{};
};

} // namespace topicscope
