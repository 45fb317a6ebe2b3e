#include "models/rates/hot_line.h"

#include "models/base/format.h"
#include "models/base/load.h"

namespace topicscope {

HotLine findHotLine(std::span<const RateSlice> slices, int partitions)
{
    // Fewer records than this in one slice may be chance, or a single batch.
    constexpr double leastInSpike = 100;
    std::vector<Load> overTime(partitions);
    const RateSlice* peak = nullptr;
    Load atPeak;
    for (const RateSlice& slice : slices) {
        for (int partition = 0; partition < partitions; ++partition) {
            overTime[partition].add(slice.rate(partition));
        }
        if (const Load load = Load::of(slice.rates); load.most > atPeak.most) {
            atPeak = load;
            peak = &slice;
        }
    }
    std::vector<double> means;
    std::ranges::transform(overTime, std::back_inserter(means),
                           [](const Load& each) { return each.total() / each.known; });
    const Load usual = Load::of(means);
    if (usual.hot(usual.most)) {
        const auto hot = static_cast<int>(std::ranges::find(means, usual.most) - means.begin());
        return {hot, QString("P%1 is hot: %2 the average").arg(hot).arg(format::skew(usual.skew()))};
    }
    if (peak && atPeak.hot(atPeak.most) && atPeak.sum >= 1.25 * usual.sum &&
        atPeak.most * static_cast<double>(peak->frame->spanMs) / 1000 >= leastInSpike) {
        const auto hot =
            static_cast<int>(std::ranges::find(peak->rates, static_cast<float>(atPeak.most)) - peak->rates.begin());
        return {hot, QString("P%1 carries %2 of this spike").arg(hot).arg(format::percent(atPeak.share(atPeak.most)))};
    }
    return {};
}

} // namespace topicscope
