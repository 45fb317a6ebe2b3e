#include "models/base/load.h"
#include "tests/gui/window_driver.h"
#include "tests/support/mock_cluster.h"
#include "widgets/connections/cluster_view.h"
#include "widgets/shared/window_settings.h"

#include <QSignalSpy>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

struct PaintCounter : QObject {
    int paints = 0;

    bool eventFilter(QObject* /*object*/, QEvent* event) override
    {
        paints += event->type() == QEvent::Paint ? 1 : 0;
        return false;
    }
};

Workspace& workspaceOf(WindowDriver& ui)
{
    return ui.window().findChild<ClusterView*>()->workspace();
}

} // namespace

class PollingTest : public QObject {
    Q_OBJECT

    MockCluster m_mock{1};

private slots:
    void initTestCase()
    {
        WindowSettings().clear();
        rd_kafka_mock_topic_create(m_mock.get(), "t", 2, 1);
    }

    void slowBrokersArePolledLessUntilTheyRecover()
    {
        WindowDriver ui;
        ui.connectTo(m_mock.address());
        rd_kafka_mock_broker_set_rtt(m_mock.get(), 1, 500);
        AWAIT(ui.text("status").contains("Slowed to every"));
        AWAIT(workspaceOf(ui).rates().lastSample().frame->spanMs > 1000);
        rd_kafka_mock_broker_set_rtt(m_mock.get(), 1, 0);
        AWAIT_WITHIN(40s, !ui.text("status").contains("Slowed"));
    }

    void aHiddenWindowKeepsSamplingAndDrawsNothing()
    {
        WindowDriver ui;
        ui.connectTo(m_mock.address());
        ui.openTopic("t");
        PaintCounter counter;
        qApp->installEventFilter(&counter);
        AWAIT(counter.paints > 0);
        ui.window().showMinimized();
        QTest::qWait(200);
        counter.paints = 0;
        const QSignalSpy sampled(&workspaceOf(ui).rates(), &Poller::updated);
        AWAIT(sampled.size() >= 3);
        QCOMPARE(counter.paints, 0);
    }

    void aChosenIntervalAppliesAtOnceAndIsRemembered()
    {
        {
            WindowDriver ui;
            ui.connectTo(m_mock.address());
            ui.choose("pollInterval", "Poll every 30 s");
            QTest::qWait(100);
            ui.choose("pollInterval", "Poll every 2 s");
            AWAIT_WITHIN(15s, workspaceOf(ui).rates().lastSample().frame &&
                                  workspaceOf(ui).rates().lastSample().frame->spanMs == 2000);
        }
        WindowDriver ui;
        ui.connectTo(m_mock.address());
        QCOMPARE(workspaceOf(ui).rates().interval(), 2s);
    }

    void theTopicOnScreenIsAskedForFirst()
    {
        const MockCluster mock(1);
        mock.createTopics(200, 150);
        rd_kafka_mock_topic_create(mock.get(), "viewed", 1, 1);
        const Connection connection = must(connectTo({"mock", mock.address()}, {}));
        const auto reader = connection.cluster->offsetReader(connection.metadata, LogEnd::End);
        std::ignore = reader->sweep(Clock::now() + 20s, {});
        connection.cluster->pollFirst("viewed");
        const auto readings = reader->sweep(Clock::now() + 20s, {});
        QCOMPARE(std::ranges::count(readings, 0, &OffsetReading::offset), 30'001);
        // Requests that are on their way together may be answered in any order. By its name it would be the last.
        const auto sooner = std::ranges::count_if(
            readings, [&](const OffsetReading& each) { return each.time < readings.back().time; });
        QCOMPARE_LT(sooner, 20'000);
    }
};

QTEST_MAIN(PollingTest)
#include "polling_test.moc"
