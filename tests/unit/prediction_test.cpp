#include "models/base/load.h"
#include "models/lab/analysis.h"
#include "tests/support/programs.h"

#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using Counts = std::vector<std::int64_t>;

Prediction predicted(const Scenario& scenario, const QString& id)
{
    return *must(predict(scenario, id, *must(generateKeys(scenario.workload))));
}

Scenario keyless(int records, int rate = 20'000, const SettingLists& settings = {})
{
    return {.partitions = 4,
            .workload = {.pattern = KeyPattern::None, .records = records, .rate = rate},
            .senders = {.settings = settings}};
}

int switches(const Scenario& scenario, const QString& id)
{
    auto assignment = predicted(scenario, id).assignment;
    return static_cast<int>(std::ranges::unique(assignment).begin() - assignment.begin());
}

Result<Prediction> scripted(const QString& source, Scenario scenario = {.workload = {.records = 200}})
{
    scenario.script.source = source;
    return predict(scenario, "custom", *must(generateKeys(scenario.workload))).map([](const auto& each) {
        return *each;
    });
}

} // namespace

class PredictionTest : public QObject {
    Q_OBJECT

private slots:
    void roundRobinIsEvenAndNamesTheVersionsThatAreNot()
    {
        const Prediction ideal = predicted(keyless(100), "java-round-robin");
        QCOMPARE(ideal.counts, Counts(4, 25));
        QVERIFY(!ideal.simulated);
        VERIFY_HAS(ideal.partitioner->note, "KAFKA-9965");
        QCOMPARE(predicted(keyless(100), "java-round-robin-skewed").counts, (Counts{0, 50, 0, 50}));
    }

    void stickyRulesRespondToBatchSizeLingerAndRate()
    {
        QVERIFY(switches(keyless(20'000, 20'000, {{"batch.size", "1024"}}), "java") >
                5 * switches(keyless(20'000), "java"));
        QVERIFY(switches(keyless(20'000), "librdkafka") >
                5 * switches(keyless(20'000, 20'000, {{"linger.ms", "50"}}), "librdkafka"));
        QVERIFY(switches(keyless(20'000, 2000), "librdkafka") > 5 * switches(keyless(20'000), "librdkafka"));
        QCOMPARE(Load::of(predicted(keyless(500, 25), "pulsar-java").counts).idle, 3);
        QCOMPARE(Load::of(predicted(keyless(500, 24), "pulsar-java").counts).idle, 0);
    }

    void simulationsAreSeededAndLabelled()
    {
        Scenario scenario = keyless(5000);
        const Prediction first = predicted(scenario, "sarama");
        QVERIFY(first.simulated);
        QCOMPARE(predicted(scenario, "sarama").assignment, first.assignment);
        ++scenario.workload.seed;
        QVERIFY(predicted(scenario, "sarama").assignment != first.assignment);
    }

    void everyRulePlacesEveryRecordOnce()
    {
        for (const int partitions : {1, 7}) {
            const Scenario scenario{.partitions = partitions,
                                    .workload = {.pattern = KeyPattern::Pasted,
                                                 .emptyText = EmptyText::NullKey,
                                                 .pasted = "a\n\nb\na\n\n"}};
            for (const Partitioner& each : partitioners()) {
                // user_class_test covers the two entries that need a jar.
                if (!each.fromJar) {
                    QCOMPARE(Load::of(predicted(scenario, each.id).counts).sum, 5.0);
                }
            }
        }
    }

    void orderAndDisagreementAreJudged()
    {
        Scenario scenario{.workload = {.pattern = KeyPattern::Uniform, .records = 20'000},
                          .partitioners = {"java", "franz-go", "librdkafka"}};
        const Analysis analysis = must(analyse(scenario));
        QCOMPARE(analysis.disagreements[0].share, 0.0);
        // Unrelated hashes agree on one key in twelve.
        QVERIFY(std::abs(analysis.disagreements[1].share - 11.0 / 12) < 0.03);

        QCOMPARE(predicted(scenario, "java").order, KeyOrder::Holds);
        QCOMPARE(predicted(scenario, "kafka-go").order, KeyOrder::Broken);
        QCOMPARE(predicted(scenario, "flink-fixed").order, KeyOrder::Broken);
        scenario.flink.keyed = true;
        QCOMPARE(predicted(scenario, "flink-fixed").order, KeyOrder::Holds);
        scenario.senders.count = 2;
        QCOMPARE(predicted(scenario, "java").order, KeyOrder::Races);
    }

    void flinkFixedLeavesAddedPartitionsUnused()
    {
        Scenario scenario{.partitions = 6,
                          .workload = {.pattern = KeyPattern::Sequential, .records = 800},
                          .flink = {.parallelism = 8, .addedPartitions = 2}};
        const FlinkFlows fixed = must(flinkFlows(must(analyse(scenario))));
        QCOMPARE(fixed.prediction->counts, (Counts{200, 200, 200, 200, 0, 0}));
        QCOMPARE(fixed.connections, 8);
        QCOMPARE(fixed.unseenPartitions, 2);

        scenario.flink.partitioner = "flink-default";
        const FlinkFlows hashed = must(flinkFlows(must(analyse(scenario))));
        QCOMPARE(Load::of(hashed.prediction->counts).idle, 0);
        QCOMPARE(hashed.connections, 24);
    }

    void readersShareOutAllRecords()
    {
        Scenario scenario{.partitions = 4, .workload = {.records = 4000}, .readers = {.count = 6}};
        const QMap<QString, int> idle{{"range", 2},           {"flink-source", 2},  {"pulsar-exclusive", 5},
                                      {"pulsar-failover", 2}, {"pulsar-shared", 0}, {"pulsar-key-shared", 0}};
        for (const ReaderRule& rule : readerRules()) {
            scenario.readers.assignment = rule.id;
            const Load load = Load::of(must(readerLoad(must(analyse(scenario)))).counts);
            QCOMPARE(load.sum, 4000.0);
            if (idle.contains(rule.id)) {
                QCOMPARE(load.idle, idle[rule.id]);
            }
        }
    }

    void scriptHasOurHashesAndItsArguments()
    {
        const QString java = "function partition(k, v, h, n) { return hash.positive(hash.murmur2(k)) % n; }";
        for (const KeyEncoding encoding : {KeyEncoding::Utf8, KeyEncoding::Int64}) {
            const Scenario scenario{.workload = {.keyTemplate = "é-{n}", .records = 500, .encoding = encoding}};
            QCOMPARE(must(scripted(java, scenario)).counts, predicted(scenario, "java").counts);
        }
        const Scenario scenario{
            .workload = {.records = 4}, .senders = {.count = 2}, .script = {.headers = "base=3, other=x"}};
        const QString sum = "const partition = (k, v, h, n, subtask) => JSON.parse(v).id + Number(h.base) + subtask;";
        QCOMPARE(must(scripted(sum, scenario)).assignment, (std::vector{3, 5, 5, 7}));
    }

    void scriptReachesNothingOutside()
    {
        for (const char* name : {"XMLHttpRequest", "fetch", "require", "Qt", "console", "process", "native"}) {
            const auto result = scripted(QString("function partition() { %1; return 0; }").arg(name));
            QVERIFY2(!result, name);
            VERIFY_HAS(result.error().summary, "is not defined");
        }
    }

    void scriptFaultIsExplained_data()
    {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("cause");
        QTest::newRow("syntax") << "\nfunction partition() {\n return 1 +* 2;\n}" << "Line 3: SyntaxError";
        QTest::newRow("thrown") << "function partition(key) {\n return key.a.b;\n}" << "Line 2: TypeError";
        QTest::newRow("in a hash") << "function partition() {\n\n const h = hash.crc32(null);\n return h; }"
                                   << "Line 3: TypeError";
        QTest::newRow("returned hash") << "function partition() {\n\n return hash.crc32(null);\n}"
                                       << "Line 3: TypeError";
        QTest::newRow("thrown text") << "function partition() {\n throw 'no tenant';\n}" << "threw no tenant";
        QTest::newRow("endless") << "function partition() { for (;;) {} }" << "endless loop";
        QTest::newRow("endless at the top") << "while (true) {}" << "endless loop";
        QTest::newRow("recursion") << "function partition() { return 1 + partition(); }" << "RangeError";
        QTest::newRow("growing list")
            << "const all = []; function partition() { all.push(new Uint8Array(8e6), 'x'.repeat(4e6)); return 0; }"
            << "memory";
        QTest::newRow("one huge text") << "function partition() { return 'x'.repeat(9e8).length % 2; }"
                                       << "more than 512 MiB";
        QTest::newRow("too high") << "function partition(k, v, h, n) { return n; }" << "returned 12";
        QTest::newRow("negative") << "function partition() { return -1; }" << "from 0 to 11";
        QTest::newRow("fraction") << "function partition() { return 0.5; }" << "returned 0.5";
        QTest::newRow("nothing") << "function partition() {}" << "returned undefined";
        QTest::newRow("no function") << "const x = 1;" << "no function named partition";
    }

    void scriptFaultIsExplained()
    {
        QFETCH(QString, source);
        QFETCH(QString, cause);
        const auto result = scripted(source);
        QVERIFY(!result);
        VERIFY_HAS(result.error().text(), cause);
    }
};

QTEST_GUILESS_MAIN(PredictionTest)
#include "prediction_test.moc"
