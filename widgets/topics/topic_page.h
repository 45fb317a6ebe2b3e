#pragma once

#include "models/balance/planner.h"
#include "models/diagnosis/diagnosis.h"
#include "models/diagnosis/producer_census.h"
#include "widgets/shared/live_page.h"

class QLabel;
class QPushButton;
class QTabWidget;

namespace topicscope {

class Banner;
class ConfigTab;
class Favourites;
class GroupBrowser;
class KeysTab;
class PartitionsTab;
class ProducersTab;
class TopicBrowsers;
struct MessageContext;

/// One topic: its figures, its tabs and what can be done to it.
class TopicPage : public LivePage {
    Q_OBJECT

public:
    TopicPage(const MessageContext& context, Favourites& favourites);

    void showTopic(const QString& topic, int partition = -1);
    /// Without an offset, from the partition's beginning.
    void showRecordsFrom(int partition, std::optional<std::int64_t> offset);
    void showRatesAround(qint64 ms);
    [[nodiscard]] const QString& topic() const { return m_topic; }
    /// The id of the tab in front.
    [[nodiscard]] QString tab() const;
    /// Does nothing for an id that no tab has.
    void showTab(const QString& id);

signals:
    void partitionChosen(const QString& topic, int partition);
    void planRequested(const topicscope::Goal& goal);
    void deleted(const QString& topic);
    void labRequested(const QString& topic);
    void sampleForLab(const Diagnosis& diagnosis, const SampleRequest& request, const QString& tab);
    void producerForLab(const SampledProducer& producer, const ProducerCensus& census, const SampleRequest& request);

protected:
    void refresh() override;

private:
    using Act = std::function<void(const Topic&)>;

    QLayout* buildHeader(const MessageContext& context);
    void offer(QPushButton* button, const Act& act);
    void perform(const Act& act);
    void showStar();
    void elect(const Topic& topic);
    void addTab(QWidget* tab, const QString& id, const QString& title);

    QString m_topic;
    Clock::time_point m_shownAt;
    Favourites& m_favourites;
    QPushButton* m_star;
    QLabel* m_title;
    QLabel* m_figures;
    QLabel* m_storage;
    Banner* m_absence;
    Banner* m_messages;
    QTabWidget* m_tabs;
    /// In tab order. The ids are saved in the window's settings, so they must not change.
    QStringList m_tabIds;
    PartitionsTab* m_partitions;
    TopicBrowsers* m_browsers;
    KeysTab* m_keys;
    ProducersTab* m_producers;
    GroupBrowser* m_consumers;
    ConfigTab* m_config;
    QPushButton* m_elect;
    QPushButton* m_grow;
    QList<QPushButton*> m_actions;
    Task m_election;
};

} // namespace topicscope
