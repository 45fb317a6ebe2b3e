#include "app/main_window.h"

#include "app/memory.h"
#include "widgets/connections/cluster_view.h"
#include "widgets/connections/connection_form.h"
#include "widgets/connections/reopening_page.h"
#include "widgets/connections/sandbox_panel.h"
#include "widgets/connections/ssh_dialog.h"
#include "widgets/lab/lab_page.h"
#include "widgets/problems/remedies.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/help_dialog.h"
#include "widgets/shared/locator.h"
#include "widgets/shared/offered_actions.h"
#include "widgets/shared/profile_badge.h"
#include "widgets/shared/theme.h"
#include "widgets/shared/window_settings.h"

#include <QActionGroup>
#include <QCloseEvent>
#include <QMenuBar>
#include <QScreen>
#include <QScrollArea>
#include <QTabBar>
#include <QTabWidget>

namespace topicscope {
namespace {

const QStringList themeNames{"System", "Light", "Dark"};

int savedTheme()
{
    return std::max(0, static_cast<int>(themeNames.indexOf(WindowSettings().value("theme").toString())));
}

} // namespace

MainWindow::MainWindow(Surroundings surroundings) : m_surroundings(std::move(surroundings))
{
    Theme::apply(static_cast<Theme::Mode>(savedTheme()));
    keepMemoryLean(this);
    setWindowIcon(QIcon(":/icons/topicscope.svg"));
    m_tabs = new QTabWidget;
    m_tabs->setObjectName("clusters");
    m_tabs->tabBar()->setAccessibleName("Open connections");
    QPushButton* goTo = ui::button("Go to…  Ctrl+K", "goTo", "quiet");
    goTo->setAccessibleName("Go to…");
    connect(goTo, &QPushButton::clicked, this, &MainWindow::locate);
    m_tabs->setCornerWidget(goTo);
    m_form = new ConnectionForm(m_surroundings.profiles, connectOptions(), m_surroundings.keychain);
    m_sandbox = new SandboxPanel(m_surroundings.sandboxLauncher);
    m_problem = new Banner("windowProblem");
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] {
        const ClusterView* view = currentCluster();
        setWindowTitle(view ? view->profile().name + " – Topicscope" : "Topicscope");
    });
    m_tabs->addTab(buildWelcomePage(), "Connections");
    setCentralWidget(m_tabs);
    buildMenus();
    if (!restoreGeometry(WindowSettings().value("geometry").toByteArray())) {
        const QSize usual(1280, 800);
        resize(usual.boundedTo(screen()->availableSize()));
        // The frame's size is unknown before the window shows, and a small screen has no room to spare for it.
        if (screen()->availableSize().height() <= usual.height()) {
            setWindowState(Qt::WindowMaximized);
        }
    }

    connect(m_form, &ConnectionForm::failed, this, &MainWindow::openingFailed);
    connect(m_sandbox, &SandboxPanel::failed, this, &MainWindow::openingFailed);
    connect(m_form, &ConnectionForm::connected, this,
            [this](const Connection& connection) { emit opened(addCluster(connection)); });
    connect(m_sandbox, &SandboxPanel::connected, this, [this](const Connection& connection) {
        ClusterView* view = addCluster(connection);
        if (std::exchange(m_sandboxView, view) != view) {
            view->startDemoTraffic();
        }
        emit opened(view);
    });
}

ConnectOptions MainWindow::connectOptions()
{
    return {.dialer = m_surroundings.dialer, .ask = sshAskerIn(this)};
}

void MainWindow::open(const Profile& profile)
{
    m_form->open(profile);
}

void MainWindow::openSandbox()
{
    m_sandbox->start();
}

void MainWindow::remember()
{
    WindowSettings().setValue("version", WindowSettings::version);
    WindowSettings().setValue("geometry", saveGeometry());
    rememberTabs();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    QStringList jobs;
    for (ClusterView* view : m_tabs->findChildren<ClusterView*>()) {
        jobs += view->workspace().jobs().activeTitles();
    }
    if (!jobs.isEmpty() && !m_mayStopJobs) {
        event->ignore();
        confirmStoppingJobs(jobs, [this] {
            m_mayStopJobs = true;
            close();
        });
        return;
    }
    remember();
    QMainWindow::closeEvent(event);
}

QWidget* MainWindow::buildWelcomePage()
{
    QPushButton* lab = ui::button("Open the lab", "openLab");
    connect(lab, &QPushButton::clicked, this, [this] {
        insertTab(m_tabs->count(), new LabPage(nullptr), "Lab");
        m_tabs->setCurrentIndex(m_tabs->count() - 1);
    });
    QBoxLayout* labOffer =
        ui::column({ui::heading("Where will a key go?"),
                    ui::note("Clients disagree. Compare their partitioners on your keys; no cluster is needed."),
                    ui::row({lab, {}}),
                    {}});
    QWidget* content = ui::panel(ui::column({
        ui::heading("Topicscope", 2),
        ui::note("See where a cluster's traffic goes, why it goes there, and what a change would do."),
        m_problem,
        ui::card(ui::row({m_form}), ui::pageMargin),
        ui::row({{ui::card(ui::row({m_sandbox}), ui::pageMargin), 3}, {ui::card(labOffer, ui::pageMargin), 2}}),
    }));
    return ui::scrolling(ui::panel(ui::centred(content, 110), ui::pageMargin));
}

void MainWindow::buildMenus()
{
    QMenu* file = menuBar()->addMenu("&File");
    file->addAction("&New connection", QKeySequence::New, this, [this] { m_tabs->setCurrentIndex(0); });
    file->addAction("&Close tab", QKeySequence("Ctrl+W"), this, [this] { closeTab(m_tabs->currentWidget()); })
        ->setObjectName("closeTab");
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);

    QMenu* view = menuBar()->addMenu("&View");
    view->addAction("&Go to…", QKeySequence("Ctrl+K"), this, &MainWindow::locate);
    view->addAction("&Filter", QKeySequence::Find, this, [this] {
        ClusterView* cluster = currentCluster();
        if (DataTable* table = DataTable::mainOf(cluster ? cluster->currentPage() : *m_tabs->currentWidget())) {
            table->focusFilter();
        }
    });
    view->addAction("&Refresh", QKeySequence("F5"), this, [this] {
        if (ClusterView* cluster = currentCluster()) {
            cluster->workspace().refresh();
        }
    });
    for (const int step : {1, -1}) {
        view->addAction(step > 0 ? "&Next tab" : "&Previous tab", QKeySequence(step > 0 ? "Ctrl+PgDown" : "Ctrl+PgUp"),
                        this, [this, step] {
                            m_tabs->setCurrentIndex((m_tabs->currentIndex() + step + m_tabs->count()) %
                                                    m_tabs->count());
                        });
    }
    QMenu* themes = view->addMenu("&Theme");
    auto* group = new QActionGroup(themes);
    for (int i = 0; i < themeNames.size(); ++i) {
        QAction* action = themes->addAction(themeNames[i], this, [i] {
            WindowSettings().setValue("theme", themeNames[i]);
            Theme::apply(static_cast<Theme::Mode>(i));
        });
        action->setCheckable(true);
        action->setChecked(i == savedTheme());
        group->addAction(action);
    }
    menuBar()
        ->addMenu("&Help")
        ->addAction("&Shortcuts and version", QKeySequence::HelpContents, this, [this] { showHelp(this); })
        ->setObjectName("help");
}

void MainWindow::locate()
{
    QList<ClusterView*> views = m_tabs->findChildren<ClusterView*>();
    std::ranges::stable_partition(views, &QWidget::isVisible);
    std::vector<Jump> fixed = offeredBy(*this);
    if (ClusterView* view = currentCluster()) {
        fixed.push_back({Jump::Kind::Action, "Create topic…", {}, [view] { view->createTopic(); }});
    }
    for (const Profile& profile : m_surroundings.profiles.load().value_or(std::vector<Profile>())) {
        fixed.push_back({Jump::Kind::Connection, profile.name, profile.bootstrapServers, [this, profile] {
                             m_tabs->setCurrentIndex(0);
                             open(profile);
                         }});
    }
    auto* locator = new Locator(this, [fixed, views] {
        std::vector<Jump> all = fixed;
        for (ClusterView* view : views) {
            std::ranges::move(view->jumps(), std::back_inserter(all));
        }
        return all;
    });
    for (ClusterView* view : views) {
        GroupPoller& groups = view->workspace().groups();
        connect(&groups, &Poller::updated, locator, &Locator::reload);
        groups.listing().refresh();
    }
}

ClusterView* MainWindow::addCluster(const Connection& connection)
{
    const auto views = m_tabs->findChildren<ClusterView*>();
    const auto same = std::ranges::find(views, connection.profile, &ClusterView::profile);
    ClusterView* view = same == views.end() ? insertCluster(m_tabs->count(), connection) : *same;
    m_tabs->setCurrentWidget(view);
    return view;
}

ClusterView* MainWindow::insertCluster(int index, const Connection& connection)
{
    const Profile& profile = connection.profile;
    const auto saved = m_surroundings.profiles.find(profile.name);
    auto* view = new ClusterView(connection, saved && saved->bootstrapServers == profile.bootstrapServers);
    insertTab(index, view, profile.name + (profile.readOnly ? " (read-only)" : ""));
    m_tabs->setTabIcon(index, swatch(profile.colour));
    connect(view, &ClusterView::jumpChosen, this, [this, view] { m_tabs->setCurrentWidget(view); });
    announceProblems(view);
    return view;
}

void MainWindow::announceProblems(ClusterView* view)
{
    const ProblemWatcher& watcher = view->workspace().problems();
    connect(&watcher, &Poller::updated, view, [this, view, &watcher, title = m_tabs->tabText(m_tabs->indexOf(view))] {
        QString text = title;
        QString tip;
        if (const qsizetype count = watcher.activeCount(); count > 0) {
            const ProblemEntry& worst = watcher.entries().front();
            // The mark of a critical problem would look like a second close button.
            text += QString("  %1 %2").arg(severityMark(std::max(worst.severity(), Severity::Warning)),
                                           format::count(count));
            tip = format::counted(count, "problem") + ". " + worst.cause().statement;
        }
        const int index = m_tabs->indexOf(view);
        if (text != m_tabs->tabText(index)) {
            m_tabs->setTabText(index, text);
        }
        m_tabs->setTabToolTip(index, format::tooltip(tip));
    });
    connect(&watcher, &ProblemWatcher::problemsChanged, view,
            [this, view, &watcher](const std::vector<ProblemChange>& changes) {
                if (const auto notification = notificationOf(view->profile().name, changes);
                    notification && watcher.settings().notifications) {
                    m_surroundings.notify(*notification);
                }
            });
}

void MainWindow::insertTab(int index, QWidget* page, const QString& title)
{
    m_tabs->insertTab(index, page, ui::literal(fontMetrics().elidedText(title, Qt::ElideMiddle, 260)));
    QAbstractButton* close = ui::closeButton("Close " + title);
    connect(close, &QAbstractButton::clicked, this, [this, page] { closeTab(page); });
    m_tabs->tabBar()->setTabButton(index, QTabBar::RightSide, close);
}

void MainWindow::confirmStoppingJobs(const QStringList& jobs, const std::function<void()>& confirmed)
{
    auto* dialog = new ChangeDialog(this, "Close while jobs are running", "Stop and close", "danger");
    dialog->warn(QString("Closing stops %1.").arg(format::counted(jobs.size(), "job")),
                 jobs.first(std::min<qsizetype>(jobs.size(), 5)).join('\n') +
                     "\n\nRecords that were sent already stay in their topics. Replica moves under way are cancelled.");
    connect(dialog, &QDialog::accepted, this, confirmed, Qt::QueuedConnection);
    dialog->openFor({});
}

void MainWindow::closeTab(QWidget* page)
{
    auto* view = qobject_cast<ClusterView*>(page);
    if (const QStringList jobs = view ? view->workspace().jobs().activeTitles() : QStringList(); !jobs.isEmpty()) {
        confirmStoppingJobs(jobs, [this, tab = QPointer(page)] { removeTab(tab); });
    } else {
        removeTab(page);
    }
}

void MainWindow::removeTab(QWidget* page)
{
    if (m_tabs->indexOf(page) <= 0) {
        return;
    }
    if (page == m_sandboxView) {
        m_sandbox->release();
    }
    m_tabs->removeTab(m_tabs->indexOf(page));
    page->setParent(nullptr);
    page->deleteLater();
    rememberTabs();
}

void MainWindow::resume()
{
    const auto profiles = m_surroundings.leftOpen.load();
    if (!profiles) {
        m_problem->showMessage(Tone::Warning, "The connections that were open cannot be restored.",
                               profiles.error().text() + "\nDelete that file to start afresh.");
        return;
    }
    for (const Profile& profile : *profiles) {
        auto* page = new ReopeningPage(profile, m_surroundings.profiles, *m_surroundings.keychain, connectOptions());
        insertTab(m_tabs->count(), page, profile.name);
        connect(page, &ReopeningPage::connected, this, [this, page](const Connection& connection) {
            ClusterView* view = insertCluster(m_tabs->indexOf(page), connection);
            view->restorePlace(
                WindowSettings().value(WindowSettings::keyOf("places", connection.profile.name)).toStringList());
            m_tabs->setCurrentWidget(m_tabs->currentWidget() == page ? view : m_tabs->currentWidget());
            closeTab(page);
        });
    }
    m_tabs->setCurrentIndex(std::min(WindowSettings().value("tab").toInt(), m_tabs->count() - 1));
    m_resumed = true;
    connect(this, &MainWindow::opened, this, &MainWindow::rememberTabs);
}

/// The sandbox is left out, as its data goes with its tab.
void MainWindow::rememberTabs()
{
    if (!m_resumed) {
        return;
    }
    WindowSettings settings;
    settings.setValue("tab", 0);
    std::vector<Profile> profiles;
    for (int i = 0; i < m_tabs->count(); ++i) {
        if (const auto* view = qobject_cast<ClusterView*>(m_tabs->widget(i)); view && view != m_sandboxView) {
            profiles.push_back(view->profile());
            settings.setValue(WindowSettings::keyOf("places", view->profile().name), view->savedPlace());
        } else if (const auto* waiting = qobject_cast<ReopeningPage*>(m_tabs->widget(i))) {
            profiles.push_back(waiting->profile());
        }
        if (i == m_tabs->currentIndex()) {
            settings.setValue("tab", static_cast<int>(profiles.size()));
        }
    }
    m_problem->showResult(m_surroundings.leftOpen.replaceAll(profiles));
}

ClusterView* MainWindow::currentCluster() const
{
    return qobject_cast<ClusterView*>(m_tabs->currentWidget());
}

} // namespace topicscope
