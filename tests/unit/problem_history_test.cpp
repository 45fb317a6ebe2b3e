#include "models/report/report_builder.h"
#include "tests/unit/watched_orders.h"

using namespace topicscope;
using namespace topicscope::test;

/// What the history keeps of problems, for the next watch and for reports.
class ProblemHistoryTest : public QObject {
    Q_OBJECT

private slots:
    void aRestartedWatchGoesOnWhereTheLastOneEnded()
    {
        const QString history = scratchPath("resumed.sqlite");
        WatchedOrders rig;
        rig.memory->addTopic("returns", 1);
        rig.startWatch(history);
        rig.addGroup("batch", {.commitSeconds = 60});
        rig.addGroup("stuck", {.stalled = {2}});
        rig.addGroup("mended", {.stalled = {2}});
        rig.addGroup("slow", {.recordsPerSecond = 100});
        rig.addGroup("gone", {});
        for (int second = 0; second < 70; ++second) {
            rig.memory->appendNow({"returns", 0}, 5);
            rig.run(1s);
        }
        rig.readers.erase("gone");
        rig.setMember("gone", "");
        rig.run(110s);
        const qint64 restartMs = Clock::epochMs();
        rig.readers["mended"] = {};
        rig.memory->setCommit("mended", quiet, rig.memory->endOf(quiet));

        rig.startWatch(history);
        rig.run(25s);
        rig.log.sort();
        QCOMPARE(rig.log, (QStringList{"+lag-growing gone orders", "+lag-growing slow orders",
                                       "+stuck-partition stuck orders 2", "+traffic-stopped returns"}));
        for (const Problem& problem : rig.workspace->problems().problems()) {
            QVERIFY2(problem.sinceMs < restartMs - 60'000, qPrintable(problem.statement));
        }
        rig.log.clear();
        rig.run(200s);
        QCOMPARE(rig.log, QStringList("-stuck-partition mended orders 2"));
        const auto& events = rig.workspace->history().events();
        QVERIFY(std::ranges::none_of(events, [&](const Event& event) {
            return event.kind == EventKind::ProblemOpened && event.ms >= restartMs;
        }));
    }

    void aReportListsTheProblemsThatWereOpenWhenItsRangeBegan()
    {
        const QString history = scratchPath("reported.sqlite");
        WatchedOrders rig;
        rig.startWatch(history);
        const auto problemsFrom = [&](qint64 fromMs) {
            const ReportRequest request{.fromMs = fromMs, .toMs = fromMs + 10'000};
            return markdownOf(must(buildReport(*rig.memory, rig.workspace->reportSource(request), request, {})))
                .section("Problems in this time range", 1)
                .section("##", 0, 0);
        };
        rig.addGroup("mended", {.stalled = {2}});
        rig.addGroup("stuck", {.stalled = {2}});
        rig.run(70s);
        const qint64 bothMs = Clock::epochMs();
        rig.run(20s);
        rig.readers["mended"] = {};
        rig.run(40s);
        const qint64 oneMs = Clock::epochMs();
        rig.run(20s);
        const auto verifyListed = [&] {
            const QString both = problemsFrom(bothMs);
            QVERIFY2(both.contains("Group mended is stuck") && both.contains("Group stuck is stuck") &&
                         !both.contains("missing"),
                     qPrintable(both));
            const QString one = problemsFrom(oneMs);
            QVERIFY2(!one.contains("mended") && one.contains("Group stuck is stuck"), qPrintable(one));
        };
        verifyListed();

        // The recording ends while one is open, and begins again an hour later.
        rig.workspace.reset();
        rig.clock.advance(1h);
        rig.readers["stuck"] = {};
        rig.startWatch(history);
        rig.run(30s);
        verifyListed();
        const QString unrecorded = problemsFrom(oneMs + 1'800'000);
        QVERIFY2(!unrecorded.contains("stuck") && unrecorded.contains("No history covers"), qPrintable(unrecorded));
    }
};

QTEST_GUILESS_MAIN(ProblemHistoryTest)
#include "problem_history_test.moc"
