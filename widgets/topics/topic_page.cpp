#include "widgets/topics/topic_page.h"

#include "models/cluster/changes.h"
#include "models/tables/disk_cells.h"
#include "widgets/groups/group_browser.h"
#include "widgets/messages/import_dialog.h"
#include "widgets/messages/message_browser.h"
#include "widgets/messages/produce_dialog.h"
#include "widgets/messages/sample_data_dialog.h"
#include "widgets/messages/topic_browsers.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/favourites.h"
#include "widgets/topics/config_tab.h"
#include "widgets/topics/keys_tab.h"
#include "widgets/topics/partitions_tab.h"
#include "widgets/topics/producers_tab.h"
#include "widgets/topics/resize_dialog.h"
#include "widgets/topics/topic_dialogs.h"

#include <QMenu>
#include <QTabWidget>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

/// A topic that was just created takes a moment to appear.
constexpr std::chrono::seconds timeToAppear{2};

QString figuresOf(const Topic& topic, std::span<const float> rates, const Age& age, const Storage& storage)
{
    const Load load = Load::of(rates);
    QStringList figures{topic.partitioned ? format::counted(topic.partitionCount(), "partition") : "not partitioned"};
    if (topic.replicationFactor() > 0) {
        figures.append(QString("RF %1").arg(topic.replicationFactor()));
    }
    if (const auto moving = std::ranges::count_if(topic.partitions, &Partition::moving); moving > 0) {
        figures.append(format::count(moving) + " moving");
    }
    if (topic.minIsr) {
        figures.append(QString("min ISR %1").arg(*topic.minIsr));
    }
    size_t hint = 0;
    if (const std::int64_t size = sumOfSizes(storage.sizesOf(topic.name, hint)); size >= 0) {
        figures.append(sizeCell(size, storage.refusal.has_value()).text);
    }
    figures.append(format::totalRate(load) + " msg/s");
    if (load.sum > 0) {
        figures.append("skew " + format::skew(load.skew()));
    }
    if (load.hot(load.most)) {
        figures.append(QString("P%1 hot").arg(std::ranges::find(rates, static_cast<float>(load.most)) - rates.begin()));
    }

    if (age.late()) {
        figures.append("rates read " + age.text());
    }
    return figures.join("  ·  ");
}

QString storageOf(const Topic& topic)
{
    if (const auto& quorums = topic.quorums) {
        return QString("Ensemble %1  ·  write quorum %2  ·  ack quorum %3")
            .arg(quorums->ensemble)
            .arg(quorums->write)
            .arg(quorums->ack);
    }
    return topic.transient ? "This topic stores no messages." : "";
}

} // namespace

TopicPage::TopicPage(const MessageContext& context, Favourites& favourites)
    : LivePage(context.workspace), m_favourites(favourites), m_star(ui::button({}, "favourite", "quiet")),
      m_title(ui::shrinkable(ui::heading({}, 1.4))), m_figures(ui::shrinkable(ui::mutedLabel({}, "figures"))),
      m_storage(ui::mutedLabel({}, "storage")), m_absence(new Banner("absence", false)),
      m_messages(new Banner("topicBanner")), m_tabs(new QTabWidget),
      m_partitions(new PartitionsTab(workspace(), m_messages)), m_browsers(new TopicBrowsers(context)),
      m_keys(new KeysTab(context)), m_producers(new ProducersTab(workspace())),
      m_consumers(new GroupBrowser(workspace(), false)), m_config(new ConfigTab(workspace(), m_messages)),
      m_elect(ui::button("Elect preferred leaders", "elect")), m_grow(ui::button("Add partitions…", "addPartitions"))
{
    follow({&workspace().metadataPoller(), &workspace().rates()});
    const Dialect& dialect = workspace().dialect();
    m_title->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_tabs->setObjectName("topicTabs");
    m_tabs->setCornerWidget(m_storage);
    addTab(m_partitions, "Partitions", "Partitions");
    addTab(m_browsers, "Messages", "Messages");
    addTab(m_keys, "Keys", "Keys");
    addTab(m_producers, "Producers", "Producers");
    addTab(m_consumers, "Consumers", dialect.text(Phrase::GroupsOfTopic));
    addTab(m_config, "Config", dialect.text(Phrase::TopicConfigs));
    m_tabs->setTabVisible(m_tabs->indexOf(m_consumers), workspace().cluster()->groups() != nullptr);
    m_tabs->setTabVisible(m_tabs->indexOf(m_config), workspace().cluster()->topicConfigReader() != nullptr);
    m_tabs->setTabVisible(m_tabs->indexOf(m_producers), dialect.producers().namedInBatches);
    connect(m_producers, &ProducersTab::labRequested, this, &TopicPage::producerForLab);
    connect(m_keys, &KeysTab::labRequested, this, &TopicPage::sampleForLab);
    connect(m_keys, &KeysTab::keyChosen, this, [this](const QString& key) {
        m_browsers->current().showKey(key);
        m_tabs->setCurrentWidget(m_browsers);
    });
    connect(m_consumers, &GroupBrowser::partitionChosen, this, &TopicPage::partitionChosen);
    connect(m_partitions, &PartitionsTab::planRequested, this, &TopicPage::planRequested);
    connect(m_partitions, &PartitionsTab::momentChosen, this,
            [this](int partition, const TimeRange& sample, bool past) {
                m_browsers->current().showMoment(partition, sample.fromMs);
                m_tabs->setCurrentWidget(m_browsers);
                if (past) {
                    m_keys->setRange(sample);
                }
            });
    connect(m_partitions, &PartitionsTab::keysRequested, this, [this](const TimeRange& range) {
        m_keys->setRange(range);
        m_tabs->setCurrentWidget(m_keys);
    });

    ui::fill(this, ui::column({buildHeader(context), m_absence, m_messages, {m_tabs, 1}}));
    m_elect->hide();
}

QLayout* TopicPage::buildHeader(const MessageContext& context)
{
    m_star->setShortcut(QKeySequence("Ctrl+D"));
    connect(m_star, &QPushButton::clicked, this, [this] { m_favourites.toggle(m_topic); });
    connect(&m_favourites, &Favourites::changed, this, &TopicPage::showStar);
    QPushButton* lab = ui::button("Try in the lab", "tryInLab");
    QPushButton* more = ui::button("More ▾", "moreForTopic");
    more->setMenu(new QMenu(more));
    m_actions.append(more);
    const auto offerInMenu = [this, more](const QString& text, const QString& name, const Act& act) {
        more->menu()->addAction(text, this, [this, act] { perform(act); })->setObjectName(name);
    };
    QPushButton* produce = ui::button("Produce…", "produce");
    offer(produce, [this, context](const Topic& topic) { (new ProduceDialog(this, context, topic.name))->open(); });
    offerInMenu("Import records…", "import",
                [this](const Topic& topic) { (new ImportDialog(this, workspace(), topic.name))->open(); });
    offerInMenu("Generate sample data…", "sampleData",
                [this](const Topic& topic) { (new SampleDataDialog(this, workspace(), topic.name))->open(); });
    offer(lab, [this](const Topic& topic) { emit labRequested(topic.name); });
    offer(m_elect, [this](const Topic& topic) { elect(topic); });
    offer(m_grow, [this](const Topic& topic) {
        connect(new ResizeDialog(this, workspace(), topic), &ResizeDialog::grown, this, [this](int partitions) {
            m_messages->showMessage(Tone::Good,
                                    QString("The topic now has %1 partitions.").arg(format::count(partitions)),
                                    workspace().dialect().text(Phrase::AfterGrowth));
        });
    });
    more->menu()->addSeparator();
    offerInMenu("Delete this topic…", "deleteTopic", [this](const Topic& topic) {
        dialogs::deleteTopic(this, workspace(), topic, [this, name = topic.name] {
            m_browsers->forget(name);
            emit deleted(name);
        });
    });

    QBoxLayout* header =
        ui::column({ui::row({m_title, m_star, {}, m_grow, more}), ui::row({{m_figures, 1}, m_elect, produce, lab})});
    header->setSpacing(4);
    return header;
}

void TopicPage::offer(QPushButton* button, const Act& act)
{
    m_actions.append(button);
    connect(button, &QPushButton::clicked, this, [this, act] { perform(act); });
}

void TopicPage::perform(const Act& act)
{
    m_messages->hide();
    if (const Topic* topic = workspace().metadata().find(m_topic)) {
        act(*topic);
    }
}

void TopicPage::showStar()
{
    const bool starred = m_favourites.topics().contains(m_topic);
    m_star->setIcon(ui::icon(starred ? "starred" : "star"));
    m_star->setAccessibleName(starred ? "Remove from favourites" : "Add to favourites");
    m_star->setToolTip(m_star->accessibleName() + " (Ctrl+D)");
}

void TopicPage::showTopic(const QString& topic, int partition)
{
    m_shownAt = Clock::now();
    callAt(m_shownAt + timeToAppear, this, [this] {
        if (isVisible() && !workspace().metadata().find(m_topic)) {
            refresh();
        }
    });
    if (topic != m_topic) {
        m_topic = topic;
        workspace().focusOnTopic(topic);
        m_title->setText(topic);
        showStar();
        m_title->setToolTip(format::tooltip(topic));
        m_messages->hide();
        m_election.cancel();
        m_partitions->setTopic(topic);
        m_browsers->setTopic(topic);
        m_keys->setTopic(topic);
        m_producers->setTopic(topic);
        m_consumers->setTopic(topic);
        m_config->setTopic(topic);
    }
    if (partition >= 0) {
        m_tabs->setCurrentWidget(m_partitions);
        m_partitions->selectPartition(partition);
    }
    refresh();
}

void TopicPage::showRecordsFrom(int partition, std::optional<std::int64_t> offset)
{
    m_browsers->current().showPosition({m_topic, partition}, offset);
    m_tabs->setCurrentWidget(m_browsers);
}

void TopicPage::showRatesAround(qint64 ms)
{
    constexpr qint64 reachMs = 15 * 60'000;
    m_partitions->showRange({ms - reachMs, std::min(ms + reachMs, Clock::epochMs())});
}

QString TopicPage::tab() const
{
    return m_tabIds[m_tabs->currentIndex()];
}

void TopicPage::addTab(QWidget* tab, const QString& id, const QString& title)
{
    m_tabs->addTab(tab, title);
    m_tabIds.append(id);
}

void TopicPage::showTab(const QString& id)
{
    // Settings from before version 1 hold the tab's title, and two of Pulsar's titles differ from the ids.
    static const QMap<QString, QString> idsOfOldTitles{{"Subscriptions", "Consumers"}, {"Policies", "Config"}};
    if (const qsizetype index = m_tabIds.indexOf(idsOfOldTitles.value(id, id)); index >= 0) {
        m_tabs->setCurrentIndex(static_cast<int>(index));
    }
}

void TopicPage::refresh()
{
    const Topic* topic = workspace().metadata().find(m_topic);
    m_storage->setText(topic ? storageOf(*topic) : QString());
    m_storage->setMinimumWidth(m_storage->sizeHint().width());
    for (QPushButton* action : m_actions) {
        action->setEnabled(topic != nullptr);
    }
    if (!topic) {
        const bool waiting = Clock::now() - m_shownAt < timeToAppear;
        m_figures->setText(waiting ? "Loading…" : "");
        if (waiting) {
            m_absence->hide();
        } else {
            m_absence->showMessage(Tone::Warning, "This topic does not exist.", "It will show here if it is created.");
        }
        return;
    }
    m_absence->showResult(topic->error ? Failure(*topic->error) : Result<>());
    m_figures->setText(figuresOf(*topic, workspace().rates().history().current().topic(m_topic),
                                 workspace().rates().ageOf(m_topic), *workspace().storage().storage()));

    m_grow->setEnabled(topic->partitioned);
    m_grow->setToolTip(topic->partitioned ? "" : "Partitions cannot be added to a non-partitioned topic.");
    const bool displaced = std::ranges::any_of(topic->partitions, [](const Partition& partition) {
        return !partition.replicas.empty() && partition.leader != partition.replicas.front() && !partition.moving();
    });
    m_elect->setVisible(displaced && workspace().cluster()->replicaAdmin());
    m_elect->setEnabled(!m_election.running());
    m_elect->setToolTip("Makes each partition's preferred (first) replica its leader again.");
}

void TopicPage::elect(const Topic& topic)
{
    m_messages->showMessage(Tone::Normal, "Electing…");
    m_elect->setEnabled(false);
    m_election.run(
        [cluster = workspace().cluster(), topic](const std::stop_token& stop) {
            return topicscope::electPreferredLeaders(cluster, topic, stop);
        },
        [this](const Result<Election>& election) {
            workspace().refresh();
            if (!election) {
                m_messages->showError(election.error());
                return;
            }
            if (election->refused.isEmpty()) {
                m_messages->showMessage(Tone::Good, election->summary());
            } else {
                const Error& first = election->refused.first();
                const QList<int> stuck = election->refused.keys().mid(0, 30);
                m_messages->showMessage(Tone::Warning, election->summary(),
                                        QString("Partition %1. %2 %3")
                                            .arg(joinIds({stuck.begin(), stuck.end()}, ' ').replace(" ", ", "),
                                                 first.summary, first.advice));
            }
        });
}

} // namespace topicscope
