#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace topicscope {

constexpr double unknownNumber = std::numeric_limits<double>::quiet_NaN();

/// Below this skew, a load counts as even.
constexpr double notableSkew = 1.3;

/// How rates or counts are spread over partitions. An unknown amount is counted only in `unknown`.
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
    /// The busiest partition's amount divided by the mean. 1 is an even spread.
    [[nodiscard]] double skew() const { return sum > 0 ? most * known / sum : unknownNumber; }
    [[nodiscard]] double share(double amount) const { return sum > 0 ? amount / sum : unknownNumber; }
    /// The skew from which a partition is hot. With two partitions, twice the mean would be every record.
    [[nodiscard]] double hotSkew() const { return known == 2 ? 1.8 : 2; }
    /// Whether the amount reaches that multiple of the mean, and is more than random variation on a quiet topic
    /// explains.
    [[nodiscard]] bool hot(double amount) const
    {
        // The square root of a Poisson count has a standard deviation of 0.5. This threshold is three standard
        // deviations, for a rate measured over five seconds.
        constexpr double beyondChance = 0.67;
        return known > 1 && amount * known >= hotSkew() * sum &&
               std::sqrt(amount) - std::sqrt(sum / known) >= beyondChance;
    }
};

} // namespace topicscope
