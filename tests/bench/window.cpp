#include "models/balance/plan_map.h"
#include "models/base/task.h"
#include "models/rates/rate_tracker.h"
#include "tests/bench/comparison.h"
#include "tests/bench/mock_process.h"
#include "tests/bench/usage.h"
#include "tests/gui/window_driver.h"
#include "tests/support/generated_clusters.h"
#include "widgets/connections/cluster_view.h"
#include "widgets/map/map_canvas.h"

#include <QAbstractButton>
#include <QHeaderView>
#include <QLineEdit>
#include <QScrollBar>
#include <QTest>

#include <random>
#include <thread>

namespace topicscope::bench {

using namespace test;
using namespace std::chrono_literals;

namespace {

struct Delays {
    double p99 = 0;
    double worst = 0;
};

/// How long an event waits that arrives at any moment, while `step` is done every so often.
Delays delaysWhile(const QString& name, std::chrono::milliseconds pace, const std::function<void(int)>& step)
{
    std::vector<double> waits;
    QTimer acting;
    acting.callOnTimeout([&step, count = 0]() mutable { step(count++); });
    acting.start(pace);
    {
        const std::jthread prober([&](const std::stop_token& stop) {
            while (sleepUntil(Clock::now() + 2ms, stop)) {
                QMetaObject::invokeMethod(
                    &acting, [&waits, sent = Clock::now()] { waits.push_back(toSeconds(Clock::now() - sent) * 1000); });
            }
        });
        runFor(8000);
    }
    std::ranges::sort(waits);
    const Delays delays{waits[waits.size() * 99 / 100], waits.back()};
    std::printf("  %-44s p99 %5.1f ms, worst %5.1f ms\n", qPrintable(name), delays.p99, delays.worst);
    return delays;
}

/// A window on a mock cluster.
class Scene {
public:
    Scene(int topics, int partitionsEach) : m_mock(topics, partitionsEach)
    {
        m_ui.window().open(m_mock.profile());
        m_ui.get("page:Overview");
        m_view = m_ui.window().findChild<ClusterView*>();
        runFor(3000);
    }

    /// Drives a clock through the hours before now, with every partition busy and a new topic every ten seconds.
    void liveThrough(int hours)
    {
        auto& history = const_cast<RateHistory&>(m_view->workspace().rates().history());
        history = {};
        Metadata metadata = m_view->workspace().metadata();
        std::vector<OffsetReading> readings(Layout::of(metadata).partitionCount, {0});
        metadata.topics.push_back({});
        RateTracker tracker(1s);
        std::minstd_rand random(1);
        const qint64 nowMs = QDateTime::currentMSecsSinceEpoch();
        for (int second = -hours * 3600; second < 0; ++second) {
            const Clock::time_point time = Clock::time_point(100h) + second * 1s;
            if (second % 10 == 0) {
                metadata.topics.back().name = "unused" + QString::number(second);
                tracker.setMetadata(metadata, time);
            }
            for (size_t i = 0; i < readings.size(); ++i) {
                readings[i] = {readings[i].offset + static_cast<int>(random() % 10 + (i == 777 ? 400 : i % 50)), time};
            }
            history.add(tracker.add(readings, time, nowMs + second * 1000LL).frame);
        }
    }

    Delays useTheLists()
    {
        m_worst = {};
        press("page:Topics");
        workTable("topics");
        note(delaysWhile("Filtering, a key every 150 ms", 150ms, [this](int step) {
            m_ui.get<QLineEdit>("topicFilter").setText(QString("ic-123").left(step % 7));
        }));
        press("page:Overview");
        useTheMap();
        note(delaysWhile("Changing the page every 400 ms", 400ms,
                         [this](int step) { press(step % 2 == 0 ? "page:Topics" : "page:Overview"); }));
        return m_worst;
    }

    Delays useOneTopic()
    {
        m_worst = {};
        m_view->showTopic("topic-0");
        press("window:1h");
        pointAt("Lines of an hour", "lines");
        press("chart:Heat map");
        pointAt("The heat map of an hour", "heatMap");
        workTable("partitions");
        note(delaysWhile("Zooming the heat map every 100 ms", 100ms, [this](int step) {
            QTest::keyClick(&m_ui.get("heatMap"), step / 10 % 2 == 0 ? Qt::Key_Plus : Qt::Key_Minus);
        }));
        return m_worst;
    }

    Delays useALargeMap()
    {
        press("page:Overview");
        // The mock tells no sizes, so the map is handed those of a generated cluster.
        const MapSource source = planMap(skewedCluster({30, 3, 100'000}, 1), {}, false);
        auto& canvas = m_ui.get<MapCanvas>("clusterMap");
        QTimer polling;
        polling.callOnTimeout(
            [&] { canvas.setSource({source.metadata, source.storage, source.byteRates, source.byteRates}); });
        polling.start(200ms);
        m_worst = {};
        useTheMap();
        return m_worst;
    }

private:
    void useTheMap()
    {
        pointAt("The cluster map", "clusterMap");
        note(delaysWhile("Zooming it every 100 ms", 100ms, [this](int step) {
            QTest::keyClick(&m_ui.get("clusterMap"), step / 8 % 2 == 0 ? Qt::Key_Plus : Qt::Key_Minus);
        }));
        note(delaysWhile("Regrouping it every 400 ms", 400ms,
                         [this](int step) { press(step % 2 == 0 ? "mapGroup:Topic" : "mapGroup:Broker"); }));
    }

    void press(const QString& button) { m_ui.get<QAbstractButton>(button).click(); }
    void note(const Delays& delays)
    {
        m_worst = {std::max(m_worst.p99, delays.p99), std::max(m_worst.worst, delays.worst)};
    }

    void workTable(const QString& name)
    {
        auto& table = m_ui.get<DataTable>(name);
        note(delaysWhile("Scrolling the " + name + " every 16 ms", 16ms,
                         [&](int step) { table.verticalScrollBar()->setValue(step * 3); }));
        note(delaysWhile("Sorting them every 400 ms", 400ms, [&](int step) {
            table.sortByColumn(step % table.model()->columnCount(), Qt::DescendingOrder);
        }));
    }

    void pointAt(const QString& title, const QString& name)
    {
        QWidget& widget = m_ui.get(name);
        note(delaysWhile(title + ", under the pointer", 16ms, [&](int step) {
            const QPoint at(80 + step % 500, 40 + step % 90);
            QMouseEvent move(QEvent::MouseMove, at, widget.mapToGlobal(at), Qt::NoButton, {}, {});
            QCoreApplication::sendEvent(&widget, &move);
        }));
    }

    MockProcess m_mock;
    WindowDriver m_ui;
    ClusterView* m_view = nullptr;
    Delays m_worst;
};

void judgeDelays(const Delays& delays)
{
    judge(QString("a p99 of %1 ms, and %2 ms at worst").arg(figure(delays.p99), figure(delays.worst)),
          "under 16 ms and 100 ms", delays.p99 < 16 && delays.worst < 100);
}

} // namespace

void window()
{
    {
        std::printf("\nThe window on 100,000 partitions in 5,000 topics, on the mock cluster\n");
        Scene large(5000, 20);
        large.liveThrough(1);
        runFor(3000);
        judgeDelays(large.useTheLists());
        const double hour = Usage::of().residentMb;
        large.liveThrough(3);
        runFor(3000);
        const double later = Usage::of().residentMb;
        judge(QString("%1 MB with an hour of history, and %2 MB after three").arg(figure(hour), figure(later)),
              "under 300 MB, and flat", later < 300 && later < hour * 1.05);
        std::printf("\nThe same window, with a map of 100,000 partitions of up to three replicas on 30 brokers\n");
        judgeDelays(large.useALargeMap());
    }
    {
        std::printf("\nIts peer: the same on 500 partitions\n");
        Scene(50, 10).useTheLists();
    }
    std::printf("\nOne topic of 2,000 partitions, on the mock cluster\n");
    Scene wide(1, 2000);
    wide.liveThrough(1);
    judgeDelays(wide.useOneTopic());
}

} // namespace topicscope::bench
