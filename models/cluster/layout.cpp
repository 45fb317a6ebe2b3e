#include "models/cluster/layout.h"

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

} // namespace topicscope
