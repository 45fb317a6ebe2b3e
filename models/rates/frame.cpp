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

const Layout::Entry* Layout::find(const QString& topic, size_t& hint) const
{
    const Entry* found = hint < topics.size() && topics[hint].topic == topic ? &topics[hint] : find(topic);
    hint = found ? found - topics.data() + 1 : hint;
    return found;
}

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

} // namespace topicscope
