#pragma once

#include "models/history/events.h"
#include "models/rates/rate_history.h"

namespace topicscope {

/// What a plot of one topic's rates shows.
struct RateView {
    RateSeries series;
    std::vector<Event> events;
    /// Seconds since the epoch.
    double from = 0;
    double to = 60;
    int selected = -1;
    /// The rates are of bytes, and not of messages.
    bool bytes = false;
    bool bytesEstimated = false;

    [[nodiscard]] QString unit() const;

    [[nodiscard]] int partitions() const { return series.empty() ? 0 : static_cast<int>(series.back().rates.size()); }
    /// The slices that reach into the time range.
    [[nodiscard]] std::span<const RateSlice> visible() const;
    /// Null where no slice covers the time.
    [[nodiscard]] const RateSlice* at(double time) const;
};

} // namespace topicscope
