#include "widgets/messages/topic_browsers.h"

#include "widgets/messages/message_browser.h"

namespace topicscope {

TopicBrowsers::TopicBrowsers(MessageContext context) : m_context(std::move(context)) {}

void TopicBrowsers::setTopic(const QString& topic)
{
    m_topic = topic;
    // A topic that another program deleted would otherwise keep its browser and its records.
    for (const Kept& kept : QList(m_kept)) {
        if (kept.topic != topic && !m_context.workspace.metadata().find(kept.topic)) {
            forget(kept.topic);
        }
    }
    for (const Kept& kept : m_kept) {
        kept.browser->setParked(kept.topic != topic);
    }
    if (isVisible()) {
        current();
    }
}

MessageBrowser& TopicBrowsers::current()
{
    if (const auto found = std::ranges::find(m_kept, m_topic, &Kept::topic); found != m_kept.end()) {
        m_kept.move(found - m_kept.begin(), 0);
    } else {
        m_kept.prepend({m_topic, new MessageBrowser(m_context, false)});
        m_kept.front().browser->setTopic(m_topic);
        addWidget(m_kept.front().browser);
    }
    setCurrentWidget(m_kept.front().browser);
    if (m_kept.size() > mostKept) {
        delete m_kept.takeLast().browser;
    }
    qint64 parkedBytes = 0;
    for (const Kept& kept : m_kept.mid(1)) {
        if (parkedBytes + kept.browser->heldBytes() > mostParkedBytes) {
            kept.browser->dropRecords();
        }
        parkedBytes += kept.browser->heldBytes();
    }
    return *m_kept.front().browser;
}

void TopicBrowsers::forget(const QString& topic)
{
    if (const auto found = std::ranges::find(m_kept, topic, &Kept::topic); found != m_kept.end()) {
        delete m_kept.takeAt(found - m_kept.begin()).browser;
    }
}

void TopicBrowsers::showEvent(QShowEvent* /*event*/)
{
    current();
}

} // namespace topicscope
