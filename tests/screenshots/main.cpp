#include "models/base/task.h"
#include "tests/gui/tour.h"
#include "tests/screenshots/side_tours.h"
#include "widgets/shared/file_dialogs.h"
#include "widgets/shared/theme.h"

#include <QDir>
#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

namespace {

const QStringList inTheManual{"welcome", "overview", "rates",       "go-to",     "messages", "keys",
                              "resize",  "groups",   "lab",         "run",       "pulsar",   "schemas",
                              "balance", "broker",   "another-key", "producers", "problems", "past-rates",
                              "query",   "send-to",  "bulk-config", "connect"};

} // namespace

/// Saves the manual's pictures in a folder. With --all it saves every page, in light and dark and at 1280 × 720.
/// With --crowded it does so on a cluster with hundreds of long names.
int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("QT_QPA_PLATFORM", "offscreen").toUtf8());
    const QApplication application(argc, argv);
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_STATE_HOME"}) {
        qputenv(folder, scratchPath("home").toUtf8());
    }
    QStringList arguments = QApplication::arguments().mid(1);
    const bool crowded = arguments.removeOne("--crowded");
    const bool all = arguments.removeOne("--all") || crowded;
    if (arguments.size() != 1 || !QDir().mkpath(arguments[0])) {
        qCritical("Name one folder for the pictures.");
        return 2;
    }
    const auto photograph =
        [&](const std::function<void(WindowDriver&, const std::function<void(const QString&)>&)>& walk) {
            WindowDriver ui;
            ui.window().resize(1280, all ? 720 : 800);
            const auto save = [&](const QString& name) {
                QTest::qWait(all ? 500 : 1500);
                must(ui::savePng(frontmost(ui).window()->grab(), QDir(arguments[0]).filePath(name + ".png")));
            };
            walk(ui, [&](const QString& stop) {
                if (all) {
                    Theme::apply(Theme::Mode::Dark);
                    save(stop + "-dark");
                    Theme::apply(Theme::Mode::Light);
                }
                if (all || inTheManual.contains(stop)) {
                    save(stop);
                }
            });
        };
    if (crowded) {
        photograph(tourCrowded);
        return awaitBackground(std::chrono::seconds(30)) ? 0 : 1;
    }
    {
        const Brokers brokers({"--brokers", "4"});
        photograph([&](WindowDriver& ui, const auto& visit) { tour(ui, brokers, all ? 20'000 : 100'000, visit); });
        photograph([&](WindowDriver& ui, const auto& visit) { tourSchemas(ui, brokers, visit); });
        photograph([&](WindowDriver& ui, const auto& visit) { tourLastNight(ui, brokers, visit); });
        std::ignore = awaitBackground(std::chrono::seconds(30));
    }
    photograph(tourPulsar);
    photograph(tourConnect);
    if (all) {
        photograph(tourSecured);
    }
    return awaitBackground(std::chrono::seconds(30)) ? 0 : 1;
}
