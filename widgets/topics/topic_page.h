#pragma once

#include "widgets/shared/live_page.h"

class QLabel;
class QPushButton;
class QTabWidget;

namespace topicscope {

class Banner;
class ConfigTab;
class MessageBrowser;
class PartitionsTab;
struct MessageContext;

/// One topic: its figures, its tabs and what can be done to it.
class TopicPage : public LivePage {
    Q_OBJECT

public:
    explicit TopicPage(const MessageContext& context);

    void showTopic(const QString& topic, int partition = -1);
    [[nodiscard]] const QString& topic() const { return m_topic; }

signals:
    void deleted(const QString& topic);
    void labRequested(const QString& topic);

protected:
    void refresh() override;

private:
    void offer(QPushButton* button, const std::function<void(const Topic&)>& act);
    void elect(const Topic& topic);

    QString m_topic;
    Clock::time_point m_shownAt;
    QLabel* m_title;
    QLabel* m_figures;
    Banner* m_absence;
    Banner* m_messages;
    QTabWidget* m_tabs;
    PartitionsTab* m_partitions;
    MessageBrowser* m_browser;
    ConfigTab* m_config;
    QPushButton* m_elect;
    QList<QPushButton*> m_actions;
    Task m_election;
};

} // namespace topicscope
