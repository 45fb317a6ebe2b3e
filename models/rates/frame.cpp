#include "models/rates/frame.h"

#include <algorithm>

namespace topicscope {

std::span<const float> Frame::topic(const QString& name) const
{
    size_t hint = 0;
    return topic(name, hint);
}

std::span<const float> Frame::topic(const QString& name, size_t& hint) const
{
    const Layout::Entry* entry = layout ? layout->find(name, hint) : nullptr;
    return entry ? entry->of(rates) : std::span<const float>();
}

std::span<const Counters> Sample::countersOf(const QString& topic) const
{
    const Layout::Entry* entry = byteFrame ? byteFrame->layout->find(topic) : nullptr;
    return entry ? entry->of(counters) : std::span<const Counters>();
}

const Error* Sample::firstError() const
{
    const auto found = std::ranges::find_if(errors, [](const auto& error) { return error != nullptr; });
    return found == errors.end() ? nullptr : found->get();
}

} // namespace topicscope
