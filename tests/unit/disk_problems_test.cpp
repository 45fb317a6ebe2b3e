#include "models/problems/cluster_checks.h"
#include "models/problems/problem_entry.h"
#include "tests/support/programs.h"

using namespace topicscope;

class DiskProblemsTest : public QObject {
    Q_OBJECT

private slots:
    void fillingDisksShareOneEntryThatTheFullestHeads()
    {
        Storage storage;
        for (const auto& [broker, fullness] : {std::pair(1, 0.91), {2, 0.95}, {3, 0.92}, {4, 0.5}}) {
            storage.brokers[broker] = {.fullness = fullness};
        }
        Findings findings;
        checkDisks(storage, 90, findings);
        findings.add({.kind = ProblemKind::StuckPartition});
        const auto entries = entriesOf(findings.found);
        QCOMPARE(entries.size(), 2);
        QCOMPARE(entries[0].cause().broker, 2);
        VERIFY_HAS(entries[0].evidence(), "Also filling: brokers 1, 3.");
    }

    void aFullDiskStaysAProblemWhileItsBrokerIsDownButNotOnceItIsRetired()
    {
        const Problem full{.kind = ProblemKind::DiskFilling, .subject = "2", .broker = 2};
        for (const bool down : {true, false}) {
            Findings findings;
            findings.open.insert(full.key(), &full);
            findings.add({.kind = ProblemKind::BrokerDown, .subject = down ? "2" : "3"});
            checkDisks({}, 90, findings);
            QCOMPARE(std::ranges::count(findings.found, full.key(), &Problem::key), down ? 1 : 0);
        }
    }

    void aDistantForecastOfAFullDiskNeedsALongMeasurement()
    {
        const auto statementFor = [](double measuredSeconds, double secondsUntilFull, double fullness) {
            Storage storage;
            storage.brokers[1] = {
                .growthSeconds = measuredSeconds, .secondsUntilFull = secondsUntilFull, .fullness = fullness};
            Findings findings;
            checkDisks(storage, 90, findings);
            return findings.found.empty() ? QString() : findings.found.front().statement;
        };
        QCOMPARE(statementFor(60, 600, 0.2), "The disk of broker 1 will be full in about 10 min.");
        QCOMPARE(statementFor(60, 36'000, 0.8), "");
        QCOMPARE(statementFor(3600, 36'000, 0.8), "The disk of broker 1 will be full in about 10 h 0 min.");
        QCOMPARE(statementFor(0, unknownNumber, 0.93), "The disk of broker 1 is 93.0% full.");
    }
};

QTEST_GUILESS_MAIN(DiskProblemsTest)
#include "disk_problems_test.moc"
