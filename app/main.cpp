#include "app/connection_arguments.h"
#include "app/main_window.h"
#include "app/program.h"
#include "widgets/connections/cluster_view.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/file_dialogs.h"

#include <QApplication>
#include <QTimer>

using namespace topicscope;

namespace {

/// Enough for the lines to show a trend.
constexpr int samplesInScreenshot = 8;
constexpr int screenshotTimeoutMs = 60'000;

struct WindowArguments {
    ConnectionArguments connection;
    bool sandbox = false;
    std::optional<QString> topic;
    std::optional<QString> screenshot;
};

/// Decided before Qt starts. Without a display Qt aborts before it reads an argument, so help and screenshots draw off
/// screen.
const bool headless = qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
                      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");

void saveWhenLive(MainWindow& window, ClusterView& view, const QString& topic, const QString& path)
{
    QObject::connect(
        &view.workspace().rates(), &Poller::updated, &view, [&window, &view, topic, path, samples = 0]() mutable {
            if (++samples != samplesInScreenshot) {
                return;
            }
            // Charts draw on the next pass of the event loop.
            QTimer::singleShot(100, &view, [&window, &view, topic, path] {
                const bool missing =
                    !topic.isEmpty() && !view.workspace().metadata().find(view.workspace().cluster()->fullName(topic));
                const auto saved = missing ? noSuchTopic(topic) : ui::savePng(window.grab(), path);
                QApplication::exit(saved ? Success : reportFailure(saved.error()));
            });
        });
}

void arrangeScreenshot(MainWindow& window, const WindowArguments& given)
{
    const QString path = *given.screenshot;
    const QString topic = given.topic.value_or("");
    const bool demo = given.sandbox;
    if (!demo && !given.connection.namesCluster()) {
        QTimer::singleShot(100, &window, [&window, path] {
            const auto saved = ui::savePng(window.grab(), path);
            QApplication::exit(saved ? Success : reportFailure(saved.error()));
        });
    }
    QObject::connect(
        &window, &MainWindow::openingFailed, &window,
        [](const Error& error) { QApplication::exit(reportFailure(error)); }, Qt::QueuedConnection);
    QObject::connect(&window, &MainWindow::opened, &window, [&window, topic, path, demo](ClusterView* view) {
        QTimer::singleShot(screenshotTimeoutMs, view, [] {
            QApplication::exit(reportFailure({ErrorKind::TimedOut, "No live data came within a minute."}));
        });
        const auto begin = [&window, view, topic, path] { saveWhenLive(window, *view, topic, path); };
        if (demo) {
            QObject::connect(view, &ClusterView::demoFlowing, view, begin);
        } else {
            begin();
        }
    });
}

int runWindow(const WindowArguments& given, const std::optional<Profile>& profile)
{
    MainWindow window;
    if (given.topic) {
        QObject::connect(
            &window, &MainWindow::opened, &window,
            [topic = given.topic.value_or("")](ClusterView* view) { view->showTopic(topic); },
            Qt::SingleShotConnection);
    }
    if (given.screenshot) {
        window.setWindowState(Qt::WindowNoState);
        window.resize(1280, 800);
        arrangeScreenshot(window, given);
    }
    window.show();
    if (profile) {
        window.open(*profile);
    } else if (given.sandbox) {
        window.openSandbox();
    } else if (!given.screenshot) {
        window.resume();
    }
    onInterrupt([&window, interruptedEarly = given.screenshot.has_value()] {
        if (!interruptedEarly) {
            window.remember();
        }
        QApplication::exit(interruptedEarly ? Failed : Success);
    });
    return QApplication::exec();
}

int start(const WindowArguments& given)
{
    const auto profile = given.connection.profile();
    if (!profile) {
        return reportArgumentError(profile.error());
    }
    if (given.topic && !*profile && !given.sandbox) {
        return reportWrongUsage("--topic needs a cluster: --bootstrap-server, --pulsar-url, --profile or --sandbox.");
    }
    if (headless && !given.screenshot) {
        return reportFailure({ErrorKind::Other,
                              "There is no display to open the window on.",
                              {},
                              "Use --screenshot FILE for a picture of it, or topicscope-cli for text."});
    }
    return leave(runWindow(given, *profile));
}

Run declareOptions(Options& options)
{
    const auto given = std::make_shared<WindowArguments>();
    const auto connection = given->connection.declare(options);
    auto* sandbox = options.flag("--sandbox", given->sandbox, "Start a local cluster with demo traffic, and open it.");
    Options::onlyWith(sandbox, {}, connection);
    options.text("--topic", "name", given->topic, "Open this topic.");
    options.text("--screenshot", "file", given->screenshot,
                 "Save a PNG once live data is drawn, then exit. Needs no display.");
    return [given] { return start(*given); };
}

} // namespace

int main(int argc, char** argv)
{
    if (headless) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qputenv("QT_LOGGING_RULES", "default.warning=false");
    }
    const QApplication application(argc, argv);
    useBundledPlugins();
    QApplication::setDesktopFileName("org.topicscope.Topicscope");
    return runProgram({.name = "topicscope",
                       .description = "A desktop explorer for Kafka and Pulsar, centred on the partition.",
                       .declare = declareOptions});
}
