#include "app/main_window.h"

#include "widgets/connections/cluster_view.h"
#include "widgets/connections/connection_form.h"
#include "widgets/connections/profile_badge.h"
#include "widgets/connections/sandbox_panel.h"
#include "widgets/lab/lab_page.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/theme.h"
#include "widgets/shared/window_settings.h"

#include <QActionGroup>
#include <QMenuBar>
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

MainWindow::MainWindow(const Surroundings& surroundings)
{
    Theme::apply(static_cast<Theme::Mode>(savedTheme()));
    setWindowIcon(QIcon(":/icons/topicscope.svg"));
    m_tabs = new QTabWidget;
    m_tabs->setObjectName("clusters");
    m_form = new ConnectionForm(surroundings.profiles, surroundings.resolver, surroundings.keychain);
    m_sandbox = new SandboxPanel(surroundings.sandboxLauncher);
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] {
        const ClusterView* view = currentCluster();
        setWindowTitle(view ? view->profile().name + " – Topicscope" : "Topicscope");
    });
    m_tabs->addTab(buildWelcomePage(), "Connections");
    setCentralWidget(m_tabs);
    buildMenus();
    if (!restoreGeometry(WindowSettings().value("geometry").toByteArray())) {
        resize(1280, 800);
    }

    connect(m_form, &ConnectionForm::failed, this, &MainWindow::openingFailed);
    connect(m_sandbox, &SandboxPanel::failed, this, &MainWindow::openingFailed);
    connect(m_form, &ConnectionForm::connected, this, [this](const Profile& profile, const Connection& connection) {
        emit opened(addCluster(profile, connection));
    });
    connect(m_sandbox, &SandboxPanel::connected, this, [this](const Profile& profile, const Connection& connection) {
        ClusterView* view = addCluster(profile, connection);
        if (std::exchange(m_sandboxView, view) != view) {
            view->startDemoTraffic();
        }
        emit opened(view);
    });
}

void MainWindow::open(const Profile& profile)
{
    m_form->open(profile);
}

void MainWindow::openSandbox()
{
    m_sandbox->start();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    WindowSettings().setValue("geometry", saveGeometry());
    QMainWindow::closeEvent(event);
}

QWidget* MainWindow::buildWelcomePage()
{
    QPushButton* lab = ui::button("Open the lab", "openLab");
    connect(lab, &QPushButton::clicked, this, [this] { addTab(new LabPage(nullptr), "Lab"); });
    QBoxLayout* labOffer =
        ui::column({ui::heading("Where will a key go?"),
                    ui::note("Clients disagree. Compare their partitioners on your keys; no cluster is needed."),
                    ui::row({lab, {}}),
                    {}});
    QWidget* content = ui::panel(ui::column({
        ui::heading("Topicscope", 2),
        ui::note("See where a cluster's traffic goes, why it goes there, and what a change would do."),
        ui::card(ui::row({m_form}), ui::pageMargin),
        ui::row({{ui::card(ui::row({m_sandbox}), ui::pageMargin), 3}, {ui::card(labOffer, ui::pageMargin), 2}}),
        {},
    }));
    // A fixed margin, so that the buttons stay where they are when a message appears.
    content->layout()->setContentsMargins(0, fontMetrics().height() * 5, 0, 0);
    content->setMaximumWidth(fontMetrics().horizontalAdvance('0') * 110);
    return ui::scrolling(ui::panel(ui::row({{}, {content, 100}, {}}), ui::pageMargin));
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
    view->addAction("&Find a topic", QKeySequence::Find, this, [this] {
        if (ClusterView* cluster = currentCluster()) {
            cluster->focusFilter();
        }
    });
    view->addAction("&Refresh", QKeySequence("F5"), this, [this] {
        if (ClusterView* cluster = currentCluster()) {
            cluster->monitor().refresh();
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
}

ClusterView* MainWindow::addCluster(const Profile& profile, const Connection& connection)
{
    for (int i = 0; i < m_tabs->count(); ++i) {
        if (auto* view = qobject_cast<ClusterView*>(m_tabs->widget(i)); view && view->profile() == profile) {
            m_tabs->setCurrentIndex(i);
            return view;
        }
    }
    auto* view = new ClusterView(profile, connection);
    addTab(view, profile.name + (profile.readOnly ? " (read-only)" : ""));
    m_tabs->setTabIcon(m_tabs->indexOf(view), swatch(profile.colour));
    return view;
}

void MainWindow::addTab(QWidget* page, const QString& title)
{
    const int index = m_tabs->addTab(page, ui::literal(fontMetrics().elidedText(title, Qt::ElideMiddle, 260)));
    QAbstractButton* close = ui::closeButton("Close " + title);
    connect(close, &QAbstractButton::clicked, this, [this, page] { closeTab(page); });
    m_tabs->tabBar()->setTabButton(index, QTabBar::RightSide, close);
    m_tabs->setCurrentIndex(index);
}

void MainWindow::closeTab(QWidget* page)
{
    if (m_tabs->indexOf(page) <= 0) {
        return;
    }
    if (page == m_sandboxView) {
        m_sandbox->release();
    }
    m_tabs->removeTab(m_tabs->indexOf(page));
    page->deleteLater();
}

ClusterView* MainWindow::currentCluster() const
{
    return qobject_cast<ClusterView*>(m_tabs->currentWidget());
}

} // namespace topicscope
