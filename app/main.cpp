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

void saveWhenLive(MainWindow& window, ClusterView& view, const QString& topic, const QString& path)
{
    QObject::connect(
        &view.monitor(), &ClusterMonitor::sampled, &view, [&window, &view, topic, path, samples = 0]() mutable {
            if (++samples != samplesInScreenshot) {
                return;
            }
            // Charts draw on the next pass of the event loop.
            QTimer::singleShot(100, &view, [&window, &view, topic, path] {
                const bool missing =
                    !topic.isEmpty() && !view.monitor().metadata().find(view.monitor().cluster()->fullName(topic));
                const auto saved = missing ? noSuchTopic(topic) : ui::savePng(window.grab(), path);
                QApplication::exit(saved ? Success : reportFailure(saved.error()));
            });
        });
}

void arrangeScreenshot(MainWindow& window, const QCommandLineParser& parser)
{
    const QString path = parser.value("screenshot");
    const QString topic = parser.value("topic");
    const bool demo = parser.isSet("sandbox");
    if (!demo && !namesCluster(parser)) {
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

int runWindow(const QCommandLineParser& parser, const std::optional<Profile>& profile)
{
    MainWindow window;
    if (parser.isSet("topic")) {
        QObject::connect(
            &window, &MainWindow::opened, &window,
            [topic = parser.value("topic")](ClusterView* view) { view->showTopic(topic); }, Qt::SingleShotConnection);
    }
    if (parser.isSet("screenshot")) {
        window.resize(1280, 800);
        arrangeScreenshot(window, parser);
    }
    window.show();
    if (profile) {
        window.open(*profile);
    } else if (parser.isSet("sandbox")) {
        window.openSandbox();
    } else if (!parser.isSet("screenshot")) {
        window.resume();
    }
    onInterrupt([&window, interruptedEarly = parser.isSet("screenshot")] {
        if (!interruptedEarly) {
            window.remember();
        }
        QApplication::exit(interruptedEarly ? Failed : Success);
    });
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv)
{
    // Without a display Qt aborts before it reads an argument, so help and screenshots draw off screen.
    const bool headless = qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
                          qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
    if (headless) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qputenv("QT_LOGGING_RULES", "default.warning=false");
    }
    const QApplication application(argc, argv);
    QApplication::setDesktopFileName("org.topicscope.Topicscope");

    QCommandLineParser parser;
    parser.setApplicationDescription("A desktop explorer for Kafka and Pulsar, centred on the partition.");
    addConnectionOptions(parser);
    parser.addOptions({
        {"sandbox", "Start a local cluster with demo traffic, and open it."},
        {"topic", "Open this topic.", "name"},
        {"screenshot", "Save a PNG once live data is drawn, then exit. Needs no display.", "file"},
    });
    if (const auto exitCode = parseArguments(parser, QApplication::arguments())) {
        return *exitCode;
    }
    if (parser.isSet("read-only") && parser.isSet("sandbox")) {
        return reportWrongUsage("--sandbox writes its demo traffic, so it cannot be --read-only.");
    }
    const auto profile = namedCluster(parser);
    if (!profile) {
        return reportArgumentError(profile.error());
    }
    if (*profile && parser.isSet("sandbox")) {
        return reportWrongUsage("Give either --sandbox or another cluster, not both.");
    }
    if (parser.isSet("topic") && !*profile && !parser.isSet("sandbox")) {
        return reportWrongUsage("--topic needs a cluster: --bootstrap-server, --pulsar-url, --profile or --sandbox.");
    }
    if (headless && !parser.isSet("screenshot")) {
        return reportFailure({ErrorKind::Other,
                              "There is no display to open the window on.",
                              {},
                              "Use --screenshot FILE for a picture of it, or topicscope-cli for text."});
    }
    return leave(runWindow(parser, *profile));
}
