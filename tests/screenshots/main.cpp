#include "models/cluster/task.h"
#include "tests/gui/tour.h"
#include "tests/support/pulsar.h"
#include "widgets/shared/file_dialogs.h"
#include "widgets/shared/theme.h"

#include <QDir>
#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

namespace {

const QStringList inTheManual{"welcome", "overview", "rates", "go-to", "messages", "keys",
                              "resize",  "groups",   "lab",   "run",   "pulsar"};

void tourPulsar(WindowDriver& ui, const std::function<void(const QString&)>& visit)
{
    Pulsar pulsar;
    const QString topic = "persistent://public/default/orders";
    must(pulsar.connect().cluster->createTopic({topic, 8}, {}));
    pulsar.ask("subscribe", {{"topic", topic}, {"name", "billing"}, {"type", "Failover"}, {"acknowledge", false}});
    Profile profile = pulsar.profile();
    profile.name = "pulsar";
    ui.window().open(profile);
    ui.click("page:Namespaces");
    visit("namespaces");
    ui.openTopic("orders");
    QByteArray lines;
    for (int i = 0; i < 40'000; ++i) {
        lines += QString("customer-%1|order %2\n").arg(i % 3 == 0 ? 1 : i % 500).arg(i).toUtf8();
    }
    QProcess traffic;
    traffic.start(cliProgram, {"produce", "--pulsar-url", pulsar.url(), "--topic", topic, "--key-separator", "|",
                               "--rate", "400", "--file", scratchFile("orders.txt", lines)});
    QTest::qWait(45'000);
    visit("pulsar");
    for (const QString tab : {"Messages", "Keys", "Subscriptions"}) {
        ui.showTab("topicTabs", tab);
        QTest::qWait(6000);
        if (tab == "Keys") {
            ui.get("hotKeys");
        }
        visit("pulsar-" + tab.toLower());
    }
    ui.click("resetOffsets");
    visit("pulsar-reset");
    traffic.kill();
    traffic.waitForFinished();
}

} // namespace

/// Saves the manual's pictures in a folder. With --all it saves every page, in light and dark and at 1280 × 720.
int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("QT_QPA_PLATFORM", "offscreen").toUtf8());
    const QApplication application(argc, argv);
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_STATE_HOME"}) {
        qputenv(folder, scratchPath("home").toUtf8());
    }
    QStringList arguments = QApplication::arguments().mid(1);
    const bool all = arguments.removeOne("--all");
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
                must(ui::savePng(frontmost(ui).grab(), QDir(arguments[0]).filePath(name + ".png")));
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
    {
        const Brokers brokers({"--brokers", "3"});
        photograph([&](WindowDriver& ui, const auto& visit) { tour(ui, brokers, all ? 20'000 : 80'000, visit); });
        std::ignore = awaitBackground(std::chrono::seconds(30));
    }
    photograph(tourPulsar);
    return awaitBackground(std::chrono::seconds(30)) ? 0 : 1;
}
