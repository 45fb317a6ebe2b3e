#include "models/base/task.h"
#include "tests/bench/comparison.h"
#include "tests/bench/usage.h"
#include "tests/gui/window_driver.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"
#include "widgets/connections/cluster_view.h"

#include <QAbstractButton>
#include <QDialog>

#include <malloc.h>

namespace topicscope::bench {

using namespace test;
using namespace std::chrono_literals;

namespace {

/// Creates a topic, visits every page, tab and main dialog, opens and closes a second connection, and deletes the
/// topic.
void makeRound(WindowDriver& ui, ClusterView& view, const Brokers& brokers)
{
    const GatedCluster& cluster = view.workspace().cluster();
    const QString passing = quickTopic(cluster, "passing", 12);
    brokers.send(passing, 3, 200);
    view.workspace().refresh();
    const auto press = [&](const QString& button) {
        ui.get<QAbstractButton>(button).click();
        runFor(400);
    };
    for (const PageKind& kind : pageKinds()) {
        if (kind.id != PageId::Topic && kind.available(view.workspace())) {
            view.go({kind.id, kind.id == PageId::Broker ? "1" : ""});
            runFor(400);
        }
    }
    view.go({PageId::Query});
    ui.type("sql", QString("select count(*) from \"%1\"").arg(passing));
    press("runQuery");
    press("goTo");
    ui.dismiss();
    for (const QString& topic : {passing, QString("orders")}) {
        view.showTopic(topic);
        for (const char* tab : {"Messages", "Keys", "Producers", "Consumers", "Config", "Partitions"}) {
            ui.showTab("topicTabs", tab);
            runFor(500);
        }
        for (const char* dialog : {"produce", "addPartitions"}) {
            press(dialog);
            press("cancel");
        }
        press("favourite");
        press("favourite");
    }
    ui.window().open({"second", brokers.address()});
    runFor(2000);
    press("page:Groups");
    ui.trigger("closeTab");
    must(deleteTopic(cluster, passing, {}));
    runFor(1500);
}

struct Reading : Usage {
    /// What the program holds, without the gaps that the allocator cannot hand back.
    double allocatedMb = static_cast<double>(mallinfo2().uordblks) / 1e6;
};

/// The lowest of each figure over twenty quiet seconds. A poll in flight holds memory and a thread; a leak lifts the
/// floor.
Reading floorAtRest()
{
    Reading lowest{Usage::of()};
    for (int second = 0; second < 20; ++second) {
        runFor(1000);
        const Reading now{Usage::of()};
        lowest.allocatedMb = std::min(lowest.allocatedMb, now.allocatedMb);
        lowest.residentMb = std::min(lowest.residentMb, now.residentMb);
        lowest.threads = std::min(lowest.threads, now.threads);
        lowest.sockets = std::min(lowest.sockets, now.sockets);
    }
    return lowest;
}

} // namespace

void soak()
{
    std::printf("\nTwenty minutes of traffic, of topics that come and go, and of pages that open and close\n");
    const Brokers brokers({"--brokers", "1"});
    const RealRegistry registry;
    registry.publish("parcels-value", orderSchema);
    Profile profile{.name = "soak", .bootstrapServers = brokers.address(), .schemaRegistry = registry.address()};
    profile.settings[connectUrlKey] = brokers.launcher({"start-connect"}).out.trimmed();
    WindowDriver ui;
    ui.window().open(profile);
    ui.get("page:Schemas");
    ui.get("page:Connect");
    ClusterView& view = *ui.window().findChild<ClusterView*>();
    view.startDemoTraffic();
    std::array<Reading, 4> readings{};
    for (Reading& reading : readings) {
        int rounds = 0;
        for (const auto end = Clock::now() + 275s; Clock::now() < end; ++rounds) {
            makeRound(ui, view, brokers);
        }
        ui.get<QAbstractButton>("page:Overview").click();
        reading = floorAtRest();
        std::printf("  %d rounds: %.0f MB, of which %.1f MB allocated; %lld threads, %lld sockets\n", rounds,
                    reading.residentMb, reading.allocatedMb, reading.threads, reading.sockets);
    }
    const Usage& warm = readings[1];
    const Usage& last = readings.back();
    judge(QString("%1 MB, %2 threads and %3 sockets more than in the second five minutes")
              .arg(figure(last.residentMb - warm.residentMb))
              .arg(last.threads - warm.threads)
              .arg(last.sockets - warm.sockets),
          "no growth, beyond 3% of memory",
          last.residentMb < warm.residentMb * 1.03 && last.threads <= warm.threads && last.sockets <= warm.sockets);
}

} // namespace topicscope::bench
