#include "models/base/task.h"
#include "tests/support/programs.h"

#include <atomic>
#include <latch>

using namespace topicscope;
using namespace std::chrono_literals;

class TaskTest : public QObject {
    Q_OBJECT

private slots:
    void newestRequestWinsEvenIfAnOlderOneFinished()
    {
        Task task;
        QList<int> received;
        for (const int request : {1, 2}) {
            task.run([request](const std::stop_token&) { return request; }, [&](int value) { received.append(value); });
            QVERIFY(awaitBackground(5s));
        }
        AWAIT(!task.running());
        QCOMPARE(received, QList<int>{2});
    }

    void destroyingTheOwnerStopsTheWork()
    {
        bool delivered = false;
        Task().run([](const std::stop_token& stop) { return sleepUntil(Clock::now() + 1h, stop); },
                   [&](bool) { delivered = true; });
        QVERIFY(awaitBackground(5s));
        QCoreApplication::processEvents();
        QVERIFY(!delivered);
    }

    void streamWaitsForABusyReceiver()
    {
        std::atomic<int> posted = 0;
        int received = 0;
        Task task;
        task.start([&](const TaskContext& context) {
            for (; posted < 100; ++posted) {
                context.post([&] { ++received; });
            }
        });
        QVERIFY(!awaitBackground(100ms));
        QVERIFY(posted < 10);
        AWAIT(!task.running());
        QCOMPARE(received, 100);
    }

    void aStopAbandonsACallThatCannotBeInterrupted()
    {
        std::stop_source stop;
        const auto release = std::make_shared<std::latch>(1);
        const auto returned = std::make_shared<std::atomic<bool>>(false);
        const auto stuckCall = [stop, release, returned]() mutable {
            stop.request_stop();
            release->wait();
            *returned = true;
        };
        QVERIFY(!awaitOrAbandon(stuckCall, stop.get_token()));
        QVERIFY(!*returned);
        release->count_down();
        AWAIT(*returned);
    }

    void aCallIsAwaitedUntilAStopAndNotMadeAfterOne()
    {
        std::stop_source stop;
        int calls = 0;
        QVERIFY(awaitOrAbandon([&] { ++calls; }, stop.get_token()));
        QCOMPARE(calls, 1);
        stop.request_stop();
        QVERIFY(!awaitOrAbandon([&] { ++calls; }, stop.get_token()));
        QCOMPARE(calls, 1);
    }
};

QTEST_GUILESS_MAIN(TaskTest)
#include "task_test.moc"
