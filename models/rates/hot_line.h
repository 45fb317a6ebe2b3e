#pragma once

#include "models/rates/rate_history.h"

namespace topicscope {

/// The partition that stands out on a chart of rates.
struct HotLine {
    /// Negative if none stands out.
    int partition = -1;
    QString label;
};

/// A line is hot by its mean over the slices, or else by its share of a spike: a slice with clearly more than the usual
/// traffic. Sticky batches only move the usual traffic from partition to partition.
HotLine findHotLine(std::span<const RateSlice> slices, int partitions);

} // namespace topicscope
