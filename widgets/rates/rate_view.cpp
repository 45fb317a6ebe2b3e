#include "widgets/rates/rate_view.h"

#include <algorithm>

namespace topicscope {
namespace {

double endOf(const RateSlice& slice)
{
    return slice.frame->endMs / 1000.0;
}

} // namespace

QString RateView::unit() const
{
    if (!bytes) {
        return "msg/s";
    }
    return bytesEstimated ? "est. bytes/s" : "bytes/s";
}

std::span<const RateSlice> RateView::visible() const
{
    const auto first = std::ranges::lower_bound(series, from, {}, endOf);
    const auto last = std::ranges::lower_bound(series, to, {}, endOf);
    return {first == series.begin() ? first : first - 1, last == series.end() ? last : last + 1};
}

const RateSlice* RateView::at(double time) const
{
    const auto found = std::ranges::lower_bound(series, time, {}, endOf);
    return found != series.end() && endOf(*found) - 1.5 * found->frame->spanMs / 1000 <= time ? &*found : nullptr;
}

} // namespace topicscope
