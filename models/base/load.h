#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace topicscope {

constexpr double unknownNumber = std::numeric_limits<double>::quiet_NaN();

/// How rates or counts are spread over partitions. An unknown one is left out, and remembered.
struct Load {
    double sum = 0;
    double most = 0;
    int known = 0;
    int unknown = 0;
    int idle = 0;

    template <class Range>
    static Load of(const Range& amounts)
    {
        Load load;
        for (const auto amount : amounts) {
            load.add(static_cast<double>(amount));
        }
        return load;
    }

    void add(double amount)
    {
        if (std::isnan(amount)) {
            ++unknown;
            return;
        }
        sum += amount;
        most = std::max(most, amount);
        idle += amount == 0 ? 1 : 0;
        ++known;
    }

    [[nodiscard]] double total() const { return known > 0 ? sum : unknownNumber; }
    /// The busiest partition against the mean: 1 is even.
    [[nodiscard]] double skew() const { return sum > 0 ? most * known / sum : unknownNumber; }
    [[nodiscard]] double share(double amount) const { return sum > 0 ? amount / sum : unknownNumber; }
    /// At least twice the mean, and more than chance puts into one partition of a quiet topic.
    [[nodiscard]] bool hot(double amount) const
    {
        // The root of a Poisson count deviates by a half. This is three deviations, for a rate over five seconds.
        constexpr double beyondChance = 0.67;
        return known > 1 && amount * known >= 2 * sum && std::sqrt(amount) - std::sqrt(sum / known) >= beyondChance;
    }
};

} // namespace topicscope
