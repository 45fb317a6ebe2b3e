#include "widgets/connections/cluster_view.h"

#include "models/lab/demo_traffic.h"
#include "widgets/connections/activity_page.h"
#include "widgets/connections/profile_badge.h"
#include "widgets/connections/sidebar.h"
#include "widgets/connections/status_line.h"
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
#include <QTabWidget>

namespace topicscope {

namespace {

const QString oneTopic = "Topic";

QStringList pageNames(const Capabilities& capabilities)
{
    QStringList names{"Overview", capabilities.namespaces ? "Namespaces" : "",
                      "Topics",   "Messages",
                      "Groups",   "Lab",
                      "Activity", capabilities.acls ? "ACLs" : ""};
    names.removeAll(QString());
    return names;
}

} // namespace

ClusterView::ClusterView(Profile profile, Connection connection)
    : m_profile(std::move(profile)),
      m_monitor({connection.cluster, std::move(connection.metadata), {}, connection.registry}, {.yields = true}),
      m_groupMonitor(m_monitor), m_pageNames(pageNames(m_monitor.capabilities())),
      m_sidebar(new Sidebar(m_monitor, m_monitor.capabilities().terms.say(m_pageNames.join('\n')).split('\n'))),
      m_pages(new QStackedWidget), m_notice(new Banner("notice"))
{
    setProperty(ChangeDialog::readOnlyProperty, m_profile.readOnly);
    auto* outage = new Banner("outage", false);
    QBoxLayout* content = ui::column({outage, m_notice, {m_pages, 1}});
    QBoxLayout* middle = ui::row({m_sidebar, {content, 1}});
    QBoxLayout* all = ui::column({profileBadge(m_profile), {middle, 1}, new StatusLine(m_monitor, m_profile, outage)});
    for (QBoxLayout* layout : {content, middle, all}) {
        layout->setSpacing(0);
    }
    ui::fill(this, all, 0);

    connect(m_sidebar, &Sidebar::pageChosen, this, [this](int index) { showPage(m_pageNames[index]); });
    connect(m_sidebar, &Sidebar::topicChosen, this, [this](const QString& topic) { showTopic(topic); });
    if (!connection.warnings.empty()) {
        m_notice->showError(connection.warnings.front(), Tone::Warning);
    }
    showPage(m_pageNames.front());
}

QWidget* ClusterView::page(const QString& name)
{
    if (!m_built.contains(name)) {
        m_pages->addWidget(*m_built.insert(name, buildPage(name)));
    }
    return m_built[name];
}

QWidget* ClusterView::buildPage(const QString& name)
{
    if (name == "Overview") {
        auto* overview = new OverviewPage(m_monitor);
        connect(overview, &OverviewPage::partitionChosen, this, &ClusterView::showTopic);
        return overview;
    }
    if (name == "Namespaces") {
        auto* namespaces = new NamespacesPage(m_monitor);
        connect(namespaces, &NamespacesPage::namespaceChosen, this, [this](const QString& chosen) {
            topicsPage().showNamespace(chosen);
            showPage("Topics");
        });
        return namespaces;
    }
    if (name == "Topics") {
        auto* topics = new TopicsPage(m_monitor);
        connect(topics, &TopicsPage::topicChosen, this, [this](const QString& topic) { showTopic(topic); });
        connect(topics, &TopicsPage::internalShownChanged, m_sidebar, &Sidebar::setInternalShown);
        return topics;
    }
    if (name == "Messages") {
        QBoxLayout* layout =
            ui::column({ui::heading("Messages of many topics", 1.4), {new MessageBrowser(messageContext(), true), 1}});
        layout->setSpacing(0);
        return ui::panel(layout, ui::pageMargin);
    }
    if (name == "Groups") {
        auto* groups = new GroupBrowser(m_groupMonitor, true);
        connect(groups, &GroupBrowser::partitionChosen, this, &ClusterView::showTopic);
        return groups;
    }
    if (name == "Lab") {
        return new LabPage(&m_monitor);
    }
    if (name == "Activity") {
        return new ActivityPage(m_monitor, m_profile);
    }
    if (name == "ACLs") {
        return new AclPage(m_monitor);
    }
    return buildTopicPage();
}

TopicPage* ClusterView::buildTopicPage()
{
    auto* built = new TopicPage(messageContext(), m_groupMonitor);
    connect(built, &TopicPage::deleted, this, [this](const QString& topic) {
        showPage("Topics");
        topicsPage().announce(QString("Deleted %1.").arg(topic));
    });
    connect(built, &TopicPage::labRequested, this, [this](const QString& topic) {
        lab().useTopic(*m_monitor.metadata().find(topic));
        showPage("Lab");
    });
    connect(built, &TopicPage::sampleForLab, this, [this](const Diagnosis& diagnosis) {
        lab().useSample(diagnosis);
        showPage("Lab");
    });
    return built;
}

TopicsPage& ClusterView::topicsPage()
{
    return *static_cast<TopicsPage*>(page("Topics"));
}

LabPage& ClusterView::lab()
{
    return *static_cast<LabPage*>(page("Lab"));
}

MessageContext ClusterView::messageContext()
{
    return {m_monitor, FormatStore(m_profile.bootstrapServers), [this] { return lab().script(); }};
}

void ClusterView::showPage(const QString& name)
{
    m_pages->setCurrentWidget(page(name));
    m_sidebar->markPage(static_cast<int>(m_pageNames.indexOf(name)));
}

void ClusterView::showTopic(const QString& topic, int partition)
{
    const QString name = m_monitor.cluster()->fullName(topic);
    m_monitor.cluster()->favour(name);
    static_cast<TopicPage*>(page(oneTopic))->showTopic(name, partition);
    m_pages->setCurrentWidget(page(oneTopic));
    m_sidebar->markTopic(name);
}

std::vector<Jump> ClusterView::jumps()
{
    std::vector<Jump> all;
    const auto add = [&](Jump::Kind kind, const QString& title, const auto& show) {
        all.push_back({kind, title, m_profile.name, [this, show] {
                           emit summoned();
                           show();
                       }});
    };
    for (const Topic& topic : m_monitor.metadata().topics) {
        add(Jump::Kind::Topic, shortName(topic.name), [this, name = topic.name] {
            showTopic(name);
            currentPage().findChild<QTabWidget*>()->setFocus();
        });
    }
    for (const auto& entry : m_groupMonitor.groups()) {
        add(Jump::Kind::Group, entry.first, [this, name = entry.first] {
            showPage("Groups");
            static_cast<GroupBrowser*>(page("Groups"))->showGroup(name);
        });
    }
    return all;
}

void ClusterView::createTopic()
{
    showPage("Topics");
    topicsPage().createTopic();
}

QWidget& ClusterView::currentPage() const
{
    return *m_pages->currentWidget();
}

QStringList ClusterView::place() const
{
    QStringList place{m_built.key(m_pages->currentWidget())};
    if (const auto* topicPage = qobject_cast<TopicPage*>(m_pages->currentWidget())) {
        place << topicPage->topic() << topicPage->tab();
    } else if (const auto* groups = qobject_cast<GroupBrowser*>(m_pages->currentWidget())) {
        place << groups->selectedGroup();
    }
    return place;
}

void ClusterView::showPlace(const QStringList& place)
{
    if (m_pageNames.contains(place.value(0))) {
        showPage(place[0]);
        if (auto* groups = qobject_cast<GroupBrowser*>(m_pages->currentWidget())) {
            groups->startWith(place.value(1));
        }
    } else if (m_monitor.metadata().find(place.value(1))) {
        showTopic(place[1]);
        static_cast<TopicPage*>(page(oneTopic))->showTab(place.value(2));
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

} // namespace topicscope
