#include "models/balance/plan_check.h"
#include "models/balance/plan_file.h"
#include "models/balance/snapshot_file.h"
#include "tests/support/programs.h"

#include <QJsonArray>

using namespace topicscope;
using namespace topicscope::test;

namespace {

constexpr const char* sampleSnapshot = SOURCE_DIR "/tests/samples/snapshot-v1.json";
constexpr const char* samplePlan = SOURCE_DIR "/tests/samples/plan-v1.json";

} // namespace

class PlanFilesTest : public QObject {
    Q_OBJECT

private slots:
    void theSampleSnapshotGivesTheSamplePlanWithNoCluster()
    {
        const QString plan = scratchPath("plan.json");
        const Outcome outcome =
            cli({"balance", "--snapshot", sampleSnapshot, "--drain", "1", "--plan", plan, "--json"});
        QCOMPARE(outcome.exitCode, 0);
        QCOMPARE(contentOf(plan), contentOf(samplePlan));
        QCOMPARE(outcome.jsonLines().at(0)["bytes"].toInt(), 1'000'000);
        VERIFY_HAS(outcome.err, "capacity of broker 3 is unknown");
        QCOMPARE(must(loadPlan(plan.chopped(4) + "rollback.json")).moves.at(0).route(), "3,2 → 1,2");
    }

    void aSnapshotKeepsEveryField()
    {
        const QString path = scratchPath("again.json");
        must(saveSnapshot(path, must(loadSnapshot(sampleSnapshot))));
        const Snapshot snapshot = must(loadSnapshot(path));
        QCOMPARE(snapshot.clusterId, "sample");
        QCOMPARE(snapshot.brokers[0].freeBytes, 60'000'000);
        QVERIFY(snapshot.brokers[1].live && snapshot.brokers[1].totalBytes == unknownSize && !snapshot.brokers[3].live);
        QCOMPARE(snapshot.partitions[0].minIsr, 2);
        QVERIFY(snapshot.partitions[1].offline && snapshot.partitions[1].size == unknownSize &&
                std::isnan(snapshot.partitions[1].bytesRate));
        QCOMPARE(snapshot.partitions[1].outOfSync, std::vector{4});
    }

    void aPlanAsAnEditorSavesItIsTheSamePlan()
    {
        const QByteArray saved = "\xEF\xBB\xBF" + contentOf(samplePlan).replace("\n", "\r\n\r\n");
        QCOMPARE(must(loadPlan(scratchFile("edited.json", saved))).moves.at(0).route(), "1,2 → 3,2");
    }

    void aFaultyFileIsRefusedByItsCause_data()
    {
        QTest::addColumn<bool>("isPlan");
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        QTest::addColumn<QString>("cause");
        const auto row = [](bool isPlan, const QByteArray& from, const QByteArray& to, const QString& cause) {
            QTest::newRow(qPrintable(cause)) << isPlan << from << to << cause;
        };
        row(true, "[3,2]", "[3,3]", R"(entry 1: "replicas" must be a list of broker ids without duplicates)");
        row(true, "[3,2]", "[]", "at least one broker");
        row(true, R"("partition":0)", R"("partition":0.5)", "whole number");
        row(true, R"("topic":"t")", R"("topic":"t","log_dirs":["/a","any"])", "between log directories");
        row(true, "}\n]", R"(},{"topic":"t","partition":0,"replicas":[1]}])", "t:0 is in the plan twice");
        row(true, R"("topicscope_version":1)", R"("topicscope_version":2)", "newer version");
        row(true, "]}\n", "", "not valid JSON");
        row(false, R"("id": 2)", R"("id": 1)", "lists broker 1 twice");
        row(false, R"("topic": "u")", R"("topic": "t")", "lists partition t:0 twice");
        row(false, R"("size_bytes": 1000000)", R"("size_bytes": "1 MB")", R"("size_bytes" must be a number)");
        row(false, R"("version": 1)", R"("version": 2)", "newer Topicscope");
    }

    void aFaultyFileIsRefusedByItsCause()
    {
        const QFETCH(bool, isPlan);
        const QFETCH(QByteArray, from);
        const QFETCH(QByteArray, to);
        const QFETCH(QString, cause);
        const QString path =
            scratchFile("faulty.json", contentOf(isPlan ? samplePlan : sampleSnapshot).replace(from, to));
        VERIFY_HAS((isPlan ? firstError(loadPlan(path)) : firstError(loadSnapshot(path))).value_or(Error()).text(),
                   cause);
    }

    void aStaleOrForeignPlanIsRefusedAndKafkasOwnIsWarnedOf()
    {
        Snapshot snapshot = must(loadSnapshot(sampleSnapshot));
        const Plan plan = must(loadPlan(samplePlan));
        const auto refusal = [&] { return firstError(checkPlan(plan, snapshot, 80)).value_or(Error()).text(); };
        QCOMPARE(refusal(), "");
        const QString kafkas = scratchFile(
            "kafka.json",
            R"({"version":1,"partitions":[{"topic":"t","partition":0,"replicas":[3,2],"log_dirs":["any","any"]}]})");
        const Plan checked = must(checkPlan(must(loadPlan(kafkas)), snapshot, 80));
        VERIFY_HAS(checked.notes.join(' '), "names no cluster id");
        VERIFY_HAS(checked.notes.join(' '), "may be stale");
        QCOMPARE(checked.moves.at(0).route(), "1,2 → 3,2");

        snapshot.partitions[0].replicas = {3, 2};
        QVERIFY(must(checkPlan(plan, snapshot, 80)).moves.empty());
        snapshot.partitions[0].replicas = {2, 1};
        VERIFY_HAS(refusal(), "stale. The replicas of t:0 were 1,2, and are now 2,1");
        snapshot.clusterId = "other";
        VERIFY_HAS(refusal(), "for another cluster");
    }

    void wrongUsageIsToldApartFromFailure()
    {
        const QStringList planning{"balance", "--snapshot", sampleSnapshot, "--plan", scratchPath("p.json")};
        for (const QStringList& more : QList<QStringList>{{"--drain", "x"},
                                                          {"--drain", "1", "--fill", "3"},
                                                          {"--topic", "t"},
                                                          {"--replication-factor", "2"},
                                                          {"--status"},
                                                          {"--throttle", "0"}}) {
            QCOMPARE(cli(planning + more).exitCode, 2);
        }
        QCOMPARE(cli({"balance", "--snapshot", sampleSnapshot}).exitCode, 2);
        QCOMPARE(cli(planning + QStringList{"--drain", "9"}).exitCode, 1);
        QVERIFY(!QFile::exists(planning.last()));
        const Outcome partial = cli(planning + QStringList{"--drain", "1,4"});
        VERIFY_HAS(partial.err, "leaves out u:0");
        QCOMPARE(partial.exitCode, 1);
    }
};

QTEST_GUILESS_MAIN(PlanFilesTest)
#include "plan_files_test.moc"
