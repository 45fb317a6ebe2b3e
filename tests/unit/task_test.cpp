#include "models/base/task.h"
#include "tests/support/programs.h"

#include <atomic>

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
        QTRY_VERIFY(!task.running());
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
        QTRY_VERIFY(!task.running());
        QCOMPARE(received, 100);
    }
};

QTEST_GUILESS_MAIN(TaskTest)
#include "task_test.moc"
