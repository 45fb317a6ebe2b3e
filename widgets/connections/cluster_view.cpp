#include "widgets/connections/cluster_view.h"

#include "models/lab/demo_traffic.h"
#include "widgets/balance/balance_page.h"
#include "widgets/connections/sidebar.h"
#include "widgets/connections/status_line.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/finding_line.h"
#include "widgets/shared/profile_badge.h"
#include "widgets/shared/window_settings.h"
#include "widgets/topics/topics_page.h"

#include <QMouseEvent>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>

namespace topicscope {

ClusterView::ClusterView(const Connection& connection, bool saved)
    : m_workspace(connection, {.adaptive = true}), m_favourites(connection.profile.name),
      m_sidebar(new Sidebar(m_workspace, m_favourites)), m_stack(new QStackedWidget), m_notice(new Banner("notice"))
{
    m_workspace.problems().start();
    m_workspace.history().start(saved ? m_workspace.usualHistoryPath() : QString());
    markConnection(this, profile());
    auto* outage = new Banner("outage", false);
    auto* status = new StatusLine(m_workspace, outage);
    QPushButton* review = ui::button("Resume or tidy up…", "reviewJob", "segment");
    m_interruptedJob = new FindingLine("interruptedJob", review);
    QBoxLayout* content = ui::column({outage, m_notice, m_interruptedJob, {m_stack, 1}});
    QBoxLayout* all = ui::column({profileBadge(profile()), {besideSidebar(ui::panel(content)), 1}, status});
    for (QBoxLayout* layout : {content, all}) {
        layout->setSpacing(0);
    }
    ui::fill(this, all, 0);

    connect(m_sidebar, &Sidebar::placeChosen, this, &ClusterView::go);
    connect(m_sidebar, &Sidebar::historyStepChosen, this, &ClusterView::moveInHistory);
    connect(status, &StatusLine::jobsClicked, this, [this] { go({PageId::Activity}); });
    connect(review, &QPushButton::clicked, this, [this] {
        go({PageId::Balance});
        static_cast<BalancePage*>(page(PageId::Balance).widget)->showMoves();
    });
    connect(&m_workspace.rebalancer(), &Poller::updated, this, &ClusterView::showInterruptedJob);
    if (!connection.warnings.empty()) {
        Error warning = connection.warnings.front();
        warning.advice += warning.offeredMap.isEmpty() ? "" : " The Connections tab offers a pre-filled address map.";
        m_notice->showError(warning, Tone::Warning);
    }
    present(m_history.current());
}

QWidget* ClusterView::besideSidebar(QWidget* content)
{
    auto* splitter = new QSplitter;
    splitter->setObjectName("sidebarSplitter");
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_sidebar);
    splitter->addWidget(content);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({WindowSettings().value("sidebarWidth", fontMetrics().horizontalAdvance('0') * 28).toInt(), 1});
    connect(splitter, &QSplitter::splitterMoved, this,
            [](int width) { WindowSettings().setValue("sidebarWidth", width); });
    return splitter;
}

/// The pages refer to the workspace, so they are destroyed first.
ClusterView::~ClusterView()
{
    delete m_stack;
    delete m_sidebar;
}

const Page& ClusterView::page(PageId id)
{
    if (!m_pages.contains(id)) {
        m_stack->addWidget(m_pages.emplace(id, pageKind(id).build(*this)).first->second.widget);
    }
    return m_pages.at(id);
}

QList<Workspace*> ClusterView::openWorkspaces()
{
    QList<Workspace*> all;
    for (ClusterView* view : window()->findChildren<ClusterView*>()) {
        all.append(&view->workspace());
    }
    return all;
}

void ClusterView::showInternalTopics(bool shown)
{
    m_sidebar->setInternalShown(shown);
}

Place ClusterView::currentPlace() const
{
    Place place{m_history.current().page};
    if (const auto& locate = m_pages.at(place.page).locate) {
        locate(place);
    }
    return place;
}

void ClusterView::go(const Place& place)
{
    m_history.amend(currentPlace());
    m_history.visit(place);
    present(place);
}

void ClusterView::moveInHistory(int step)
{
    if (m_history.canMove(step)) {
        m_history.amend(currentPlace());
        m_history.move(step);
        const Place place = m_history.current();
        // A place that was left without a subject comes back without one, such as Topics for all namespaces.
        if (const auto& show = page(place.page).show; show && place.subject.isEmpty()) {
            show(place);
        }
        present(place);
    }
}

void ClusterView::present(const Place& place)
{
    const Page& shown = page(place.page);
    if (shown.show && !place.subject.isEmpty()) {
        shown.show(place);
    }
    m_stack->setCurrentWidget(shown.widget);
    m_sidebar->mark(place, m_history);
}

void ClusterView::showInterruptedJob()
{
    const auto& found = m_workspace.rebalancer().found();
    m_interruptedJob->showFinding(found && !found->runsElsewhere ? found->text : QString(), Tone::Warning);
}

void ClusterView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::BackButton || event->button() == Qt::ForwardButton) {
        moveInHistory(event->button() == Qt::BackButton ? -1 : 1);
    } else {
        QWidget::mousePressEvent(event);
    }
}

void ClusterView::showTopic(const QString& topic, int partition)
{
    go({.page = PageId::Topic, .subject = m_workspace.cluster()->fullName(topic), .partition = partition});
}

std::vector<Jump> ClusterView::jumps()
{
    std::vector<Jump> all;
    const auto add = [&](Jump::Kind kind, const QString& title, const auto& show) -> Jump& {
        return all.emplace_back(Jump{kind, title, profile().name, [this, show] {
                                         emit jumpChosen();
                                         show();
                                     }});
    };
    const QStringList familiar = m_history.visited(PageId::Topic) + m_favourites.topics();
    for (const Topic& topic : m_workspace.metadata().topics) {
        Jump& jump = add(Jump::Kind::Topic, shortName(topic.name), [this, name = topic.name] {
            showTopic(name);
            currentPage().findChild<QTabWidget*>()->setFocus();
        });
        jump.familiarity = familiar.contains(topic.name) ? familiar.size() - familiar.indexOf(topic.name) : 0;
        jump.icon = m_favourites.topics().contains(topic.name) ? "starred" : "";
    }
    for (const PageKind& kind : pageKinds()) {
        if (kind.title && !kind.section && kind.available(m_workspace)) {
            add(Jump::Kind::Page, kind.title, [this, id = kind.id] { go({id}); }).icon = kind.icon;
        }
    }
    const auto& connectors = m_workspace.connectors().latest();
    for (const Connector& connector :
         connectors && *connectors ? std::span(**connectors) : std::span<const Connector>()) {
        add(Jump::Kind::Connector, connector.name, [this, name = connector.name] { go({PageId::Connect, name}); });
    }
    std::vector<Broker> brokers = m_workspace.metadata().brokers;
    std::ranges::copy(m_workspace.metadata().downBrokers, std::back_inserter(brokers));
    for (const Broker& broker : brokers) {
        add(Jump::Kind::Broker, QString("Broker %1").arg(broker.id),
            [this, id = broker.id] { go({PageId::Broker, QString::number(id)}); });
    }
    for (const auto& entry : m_workspace.groups().groups()) {
        add(Jump::Kind::Group, entry.first, [this, name = entry.first] {
            go({PageId::Groups, name});
            currentPage().findChild<DataTable*>("groups")->setFocus();
        });
    }
    return all;
}

void ClusterView::createTopic()
{
    go({PageId::Topics});
    static_cast<TopicsPage*>(page(PageId::Topics).widget)->createTopic();
}

QWidget& ClusterView::currentPage() const
{
    return *m_stack->currentWidget();
}

QStringList ClusterView::savedPlace() const
{
    const Place place = currentPlace();
    return {pageKind(place.page).key, place.subject, place.tab};
}

void ClusterView::restorePlace(const QStringList& saved)
{
    const auto kind = std::ranges::find(pageKinds(), saved.value(0), &PageKind::key);
    if (kind == pageKinds().end() || !kind->available(m_workspace)) {
        return;
    }
    if (kind->id != PageId::Topic || m_workspace.metadata().find(saved.value(1))) {
        go({kind->id, saved.value(1), saved.value(2)});
    }
}

void ClusterView::startDemoTraffic()
{
    m_demo.start([this, cluster = m_workspace.cluster()](const TaskContext& task) {
        const auto flowing = [&] {
            task.post([this] {
                m_workspace.refresh();
                emit demoFlowing();
            });
        };
        if (const auto result = runDemoTraffic(cluster, flowing, task.stop()); !result) {
            task.post([this, error = result.error()] {
                m_notice->showMessage(Tone::Warning, "The demo traffic could not start.", error.text());
            });
        }
    });
}

} // namespace topicscope
