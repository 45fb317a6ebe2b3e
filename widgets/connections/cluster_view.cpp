#include "widgets/connections/cluster_view.h"

#include "models/lab/demo_traffic.h"
#include "models/rates/cluster_summary.h"
#include "widgets/connections/activity_page.h"
#include "widgets/connections/profile_badge.h"
#include "widgets/connections/sidebar.h"
#include "widgets/groups/group_browser.h"
#include "widgets/lab/lab_page.h"
#include "widgets/messages/message_browser.h"
#include "widgets/overview/acl_page.h"
#include "widgets/overview/overview_page.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"
#include "widgets/topics/namespaces_page.h"
#include "widgets/topics/topic_page.h"
#include "widgets/topics/topics_page.h"

#include <QStackedWidget>

namespace topicscope {

namespace {

QStringList pageNames(const Capabilities& capabilities)
{
    QStringList names{"Overview",
                      capabilities.namespaces ? "Namespaces" : "",
                      "Topics",
                      "Messages",
                      capabilities.terms.say("Groups"),
                      "Lab",
                      "Activity",
                      capabilities.acls ? "ACLs" : ""};
    names.removeAll(QString());
    return names;
}

} // namespace

ClusterView::ClusterView(Profile profile, Connection connection)
    : m_profile(std::move(profile)),
      m_monitor({connection.cluster, std::move(connection.metadata), {}, connection.registry}),
      m_groupMonitor(m_monitor), m_sidebar(new Sidebar(m_monitor, pageNames(m_monitor.capabilities()))),
      m_pages(new QStackedWidget), m_topics(new TopicsPage(m_monitor)),
      m_topic(new TopicPage(messageContext(), m_groupMonitor)), m_groups(new GroupBrowser(m_groupMonitor, true)),
      m_lab(new LabPage(&m_monitor)), m_outage(new Banner("outage", false)), m_notice(new Banner("notice")),
      m_status(ui::mutedLabel({}, "status"))
{
    setProperty(ChangeDialog::readOnlyProperty, m_profile.readOnly);
    auto* overview = new OverviewPage(m_monitor);
    QBoxLayout* manyTopics =
        ui::column({ui::heading("Messages of many topics", 1.4), {new MessageBrowser(messageContext(), true), 1}});
    manyTopics->setSpacing(0);
    QWidget* messages = ui::panel(manyTopics, ui::pageMargin);
    for (QWidget* page :
         std::initializer_list<QWidget*>{overview, m_topics, messages, m_groups, m_lab,
                                         new ActivityPage(m_monitor, m_profile), new AclPage(m_monitor), m_topic}) {
        m_pages->addWidget(page);
    }
    if (m_monitor.capabilities().namespaces) {
        auto* namespaces = new NamespacesPage(m_monitor);
        m_pages->insertWidget(1, namespaces);
        connect(namespaces, &NamespacesPage::namespaceChosen, this, [this](const QString& name) {
            m_topics->showNamespace(name);
            showPage(m_pages->indexOf(m_topics));
        });
    }

    auto* statusLine = new QFrame;
    statusLine->setObjectName("statusLine");
    ui::fill(statusLine, ui::row({m_status,
                                  {},
                                  ui::shrinkable(ui::mutedLabel(
                                      m_profile.securityText() + "  ·  " + m_profile.bootstrapServers, "security"))}));
    statusLine->layout()->setContentsMargins(ui::gap, 4, ui::gap, 4);
    QBoxLayout* content = ui::column({m_outage, m_notice, {m_pages, 1}});
    QBoxLayout* middle = ui::row({m_sidebar, {content, 1}});
    QBoxLayout* all = ui::column({profileBadge(m_profile), {middle, 1}, statusLine});
    for (QBoxLayout* layout : {content, middle, all}) {
        layout->setSpacing(0);
    }
    ui::fill(this, all, 0);

    connect(m_sidebar, &Sidebar::pageChosen, this, &ClusterView::showPage);
    connect(m_sidebar, &Sidebar::topicChosen, this, [this](const QString& topic) { showTopic(topic); });
    connect(overview, &OverviewPage::partitionChosen, this, &ClusterView::showTopic);
    connect(m_topics, &TopicsPage::topicChosen, this, [this](const QString& topic) { showTopic(topic); });
    connect(m_topics, &TopicsPage::internalShownChanged, m_sidebar, &Sidebar::setInternalShown);
    connect(m_topic, &TopicPage::deleted, this, [this](const QString& topic) {
        showPage(m_pages->indexOf(m_topics));
        m_topics->announce(QString("Deleted %1.").arg(topic));
    });
    connect(m_topic, &TopicPage::labRequested, this, [this](const QString& topic) {
        m_lab->useTopic(*m_monitor.metadata().find(topic));
        showPage(m_pages->indexOf(m_lab));
    });
    connect(m_topic, &TopicPage::sampleForLab, this, [this](const Diagnosis& diagnosis) {
        m_lab->useSample(diagnosis);
        showPage(m_pages->indexOf(m_lab));
    });
    connect(m_groups, &GroupBrowser::partitionChosen, this, &ClusterView::showTopic);
    connect(&m_monitor, &ClusterMonitor::sampled, this, &ClusterView::showStatus);
    connect(&m_monitor, &ClusterMonitor::outageChanged, this, &ClusterView::showStatus);

    if (!connection.warnings.empty()) {
        m_notice->showError(connection.warnings.front(), Tone::Warning);
    }
    showPage(0);
    showStatus();
}

MessageContext ClusterView::messageContext()
{
    return {m_monitor, FormatStore(m_profile.bootstrapServers), [this] { return m_lab->script(); }};
}

void ClusterView::showPage(int page)
{
    m_pages->setCurrentIndex(page);
    m_sidebar->markPage(page);
}

void ClusterView::showTopic(const QString& topic, int partition)
{
    const QString name = m_monitor.cluster()->fullName(topic);
    m_monitor.cluster()->favour(name);
    m_topic->showTopic(name, partition);
    m_pages->setCurrentWidget(m_topic);
    m_sidebar->markTopic(name);
}

void ClusterView::focusFilter()
{
    if (auto* browser = m_pages->currentWidget()->findChild<MessageBrowser*>(); browser && browser->isVisible()) {
        browser->focusSearch();
    } else if (m_topics->isVisible()) {
        m_topics->focusFilter();
    } else if (m_groups->isVisible()) {
        m_groups->focusFilter();
    } else {
        m_sidebar->focusFilter();
    }
}

void ClusterView::startDemoTraffic()
{
    m_demo.start([this, cluster = m_monitor.cluster()](const TaskContext& task) {
        const auto flowing = [&] {
            task.post([this] {
                m_monitor.refresh();
                emit demoFlowing();
            });
        };
        if (const auto result = runDemoTraffic(*cluster, flowing, task.stop()); !result) {
            task.post([this, error = result.error()] {
                m_notice->showMessage(Tone::Warning, "The demo traffic could not start.", error.text());
            });
        }
    });
}

/// Without a controller quorum the metadata stands still, and goes on listing dead brokers as healthy.
void ClusterView::showSilentBrokers()
{
    std::vector<int> silent;
    if (std::ranges::count(m_monitor.lastSample().ends, unknownOffset) > 0) {
        for (const BrokerLoad& each : summarise(m_monitor.metadata(), m_monitor.history().current(), 1).brokers) {
            if (each.silent) {
                silent.push_back(each.broker.id);
            }
        }
    }
    // One lost poll is no news.
    m_silentSamples = silent.empty() ? 0 : m_silentSamples + 1;
    m_allAnswered = silent.empty() ? Clock::now() : m_allAnswered;
    if (m_silentSamples < 3) {
        m_outage->hide();
        return;
    }
    m_outage->showMessage(
        Tone::Warning,
        QString("No answer from %1 %2 for %3 s.")
            .arg(silent.size() > 1 ? "brokers" : "broker", joinIds(silent, ' ').replace(" ", ", "),
                 QString::number(qRound(toSeconds(Clock::now() - m_allAnswered)))),
        m_monitor.capabilities().replicas
            ? "The cluster still lists them as leaders, so the leaders and ISR shown may be out of date."
            : "The owners shown may be out of date.");
}

void ClusterView::showStatus()
{
    const Sample& sample = m_monitor.lastSample();
    const auto silent = qRound(toSeconds(Clock::now() - m_monitor.lastAnswer()));
    const QString polled = m_monitor.capabilities().counters ? "counter" : "offset";
    QStringList parts{format::counted(std::ssize(m_monitor.metadata().brokers), "broker")};
    if (const auto& outage = m_monitor.outage()) {
        parts.append(QString("no answer for %1 s").arg(silent));
        m_outage->showMessage(Tone::Bad, QString("The cluster has not answered for %1 s.").arg(silent),
                              outage->summary + " What you see is its last known state. Topicscope keeps trying.");
    } else {
        showSilentBrokers();
        parts.append(sample.frame ? polled + "s polled every second" : "polling…");
        if (const auto missing = std::ranges::count(sample.ends, unknownOffset); missing > 0) {
            parts.append("no " + polled + " from " + format::counted(missing, "partition"));
        }
    }
    m_status->setText(parts.join("  ·  "));
}

} // namespace topicscope
