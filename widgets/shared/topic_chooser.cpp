#include "widgets/shared/topic_chooser.h"

namespace topicscope {

TopicChooser::TopicChooser(const QString& name, Workspace* workspace, const QString& noneLabel, Listing listing)
    : m_workspace(workspace), m_noneLabel(noneLabel), m_listing(listing)
{
    setObjectName(name);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(8);
    if (workspace) {
        connect(&workspace->metadataPoller(), &Poller::updated, this, [this] { list(topic()); });
    }
    list({});
}

void TopicChooser::setTopic(const QString& topic)
{
    list(topic);
}

void TopicChooser::list(const QString& chosen)
{
    QStringList names{m_noneLabel};
    for (const Topic& each : m_workspace ? std::span(m_workspace->metadata().topics) : std::span<const Topic>()) {
        if (!each.internal || m_listing == WithInternal) {
            names.append(each.name);
        }
    }
    if (!chosen.isEmpty() && !names.contains(chosen)) {
        names.append(chosen);
    }
    const QSignalBlocker blocker(this);
    if (std::exchange(m_listed, names) != names) {
        clear();
        addItems(names);
    }
    setCurrentIndex(std::max(0, static_cast<int>(names.indexOf(chosen))));
}

} // namespace topicscope
