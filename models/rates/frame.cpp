#include "models/rates/frame.h"

#include <algorithm>

namespace topicscope {

Layout Layout::of(const Metadata& metadata)
{
    Layout layout;
    layout.topics.reserve(metadata.topics.size());
    for (const Topic& topic : metadata.topics) {
        layout.topics.push_back({topic.name, topic.id, layout.partitionCount, topic.partitionCount()});
        layout.partitionCount += topic.partitionCount();
    }
    return layout;
}

const Layout::Entry* Layout::find(const QString& topic) const
{
    const auto found = std::ranges::lower_bound(topics, topic, {}, &Entry::topic);
    return found != topics.end() && found->topic == topic ? &*found : nullptr;
}

std::span<const float> Frame::topic(const QString& name) const
{
    const Layout::Entry* entry = layout ? layout->find(name) : nullptr;
    return entry ? entry->of(rates) : std::span<const float>();
}

std::span<const Counters> Sample::countersOf(const QString& topic) const
{
    const Layout::Entry* entry = byteFrame ? byteFrame->layout->find(topic) : nullptr;
    return entry ? entry->of(counters) : std::span<const Counters>();
}

} // namespace topicscope
