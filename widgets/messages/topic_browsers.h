#pragma once

#include "widgets/messages/message_context.h"

#include <QStackedWidget>

namespace topicscope {

class MessageBrowser;

/// A browser for each of the topics that were last looked at, so that each keeps its search and its results.
class TopicBrowsers : public QStackedWidget {
public:
    static constexpr qsizetype mostKept = 30;
    /// Of the topics that are not on screen. Past it, the oldest keep only their search.
    static constexpr qint64 mostParkedBytes = 512 << 20;

    explicit TopicBrowsers(MessageContext context);

    void setTopic(const QString& topic);
    /// Builds the topic's browser on its first use.
    MessageBrowser& current();
    /// For a topic that has been deleted.
    void forget(const QString& topic);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Kept {
        QString topic;
        MessageBrowser* browser = nullptr;
    };

    MessageContext m_context;
    QString m_topic;
    /// The latest comes first.
    QList<Kept> m_kept;
};

} // namespace topicscope
