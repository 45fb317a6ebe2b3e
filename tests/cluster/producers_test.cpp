#include "models/base/task.h"
#include "models/diagnosis/producer_findings.h"
#include "tests/support/keyed_topics.h"
#include "tests/support/records.h"

#include <QJsonArray>
#include <QRegularExpression>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

struct Dumped {
    int records = 0;
    int batches = 0;
    int bytes = 0;
    QString codec;
    std::set<int> partitions;
};

} // namespace

class ProducersTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;
    GatedCluster m_cluster = m_brokers.connect().cluster;

    QString writtenByJava(int producers, int records, int pauseMicroseconds, const QStringList& settings = {},
                          int partitions = 4)
    {
        const QString topic = quickTopic(m_cluster, "producers", partitions);
        const QString program = SOURCE_DIR "/tests/oracles/kafka/ManyProducers.java";
        mustRun(LAUNCHER, QStringList{"tool", "java", program, m_brokers.address(), topic, QString::number(producers),
                                      QString::number(records), QString::number(pauseMicroseconds)} +
                              settings);
        return topic;
    }

    std::shared_ptr<const ProducerCensus> censusOf(const QString& topic, const SampleRequest& request = {})
    {
        return must(ProducerCensus::take(*m_cluster, must(awaitTopic(*m_cluster, topic, {})), request, {}));
    }

    /// Each producer's figures, by Kafka's own tool on the log files.
    QMap<qint64, Dumped> dumped(const QString& topic)
    {
        QStringList files;
        for (const auto& [partition, placement] : m_brokers.placementsByKcat(topic).asKeyValueRange()) {
            const int leader = placement.section(' ', 0, 0).section('=', 1).toInt();
            files.append(
                QString("%1/%2-%3/00000000000000000000.log").arg(m_brokers.dataFolder(leader), topic, partition));
        }
        const QRegularExpression batch(
            "count: (\\d+) .* producerId: (-?\\d+) .* isControl: false .* size: (\\d+) .* compresscodec: (\\w+)");
        QMap<qint64, Dumped> producers;
        int partition = -1;
        for (const QString& line :
             mustRun(LAUNCHER, {"tool", "java", "kafka.tools.DumpLogSegments", "--files", files.join(',')}).lines()) {
            partition = line.startsWith("Dumping ") ? line.section('/', -2, -2).section('-', -1).toInt() : partition;
            if (const auto found = batch.match(line); found.hasMatch()) {
                Dumped& producer = producers[found.captured(2).toLongLong()];
                producer.records += found.captured(1).toInt();
                producer.bytes += found.captured(3).toInt();
                producer.codec = found.captured(4).toLower();
                producer.partitions.insert(partition);
                ++producer.batches;
            }
        }
        return producers;
    }

    void verifyAgainstKafka(const QString& topic, int count)
    {
        const auto expected = dumped(topic);
        const auto lines = m_brokers.cli({"producers", "--topic", topic, "--json"}).jsonLines();
        QCOMPARE(expected.size(), count);
        QCOMPARE(lines.size(), count);
        for (const QJsonObject& line : lines) {
            const Dumped real = expected.value(line["producer_id"].toInteger());
            QCOMPARE(line["records"].toInt(), real.records);
            QCOMPARE(line["batches"].toInt(), real.batches);
            QCOMPARE(line["bytes_per_batch"].toDouble(), 1.0 * real.bytes / real.batches);
            QCOMPARE(line["compression"].toString(), real.codec);
            QJsonArray partitions;
            std::ranges::copy(real.partitions, std::back_inserter(partitions));
            QCOMPARE(line["partitions"].toArray(), partitions);
        }
    }

    static QString findings(const ProducerCensus& census)
    {
        QString all;
        for (const ProducerFinding& finding : census.findings) {
            all += finding.statement + '\n';
        }
        return all;
    }

private slots:
    void oneProducerAndWhatCompressionSaves()
    {
        const QString plain = writtenByJava(1, 8000, 0, {"linger.ms=2000", "batch.size=1000000"});
        const QString zstd = writtenByJava(
            1, 8000, 0, {"linger.ms=2000", "batch.size=1000000", "compression.type=zstd", "transactional=true"});
        verifyAgainstKafka(plain, 1);
        verifyAgainstKafka(zstd, 1);
        const double realRatio = 1.0 * dumped(plain).first().bytes / dumped(zstd).first().bytes;

        const auto uncompressed = censusOf(plain);
        QCOMPARE(uncompressed->findings.size(), 1U);
        const double said =
            QRegularExpression("zstd would save ([\\d.]+)%").match(findings(*uncompressed)).captured(1).toDouble();
        QVERIFY2(std::abs(said - 100 * (1 - 1 / realRatio)) < 3,
                 qPrintable(findings(*uncompressed) + QString::number(realRatio)));
        QVERIFY(!uncompressed->producers[0].transactional);
        QVERIFY(!findings(*uncompressed).contains("only part of each batch"));
        VERIFY_HAS(findings(*censusOf(plain, {.records = 500})), "only part of each batch, so expect a larger saving");

        const auto compressed = censusOf(zstd);
        QCOMPARE(findings(*compressed), "");
        QVERIFY(compressed->producers[0].transactional);
        QCOMPARE(compressed->producers[0].routing(), "Java murmur2");
        QVERIFY(std::abs(compressed->producers[0].compressionRatio() / realRatio - 1) < 0.05);
    }

    void eightProducersThatOneCouldBatchFor()
    {
        const QString topic = writtenByJava(8, 500, 500, {"linger.ms=0", "batch.size=2048", "compression.type=lz4"});
        verifyAgainstKafka(topic, 8);
        const auto census = censusOf(topic);
        VERIFY_HAS(findings(*census), "8 producers send small batches");
        for (const SampledProducer& producer : census->producers) {
            QCOMPARE(producer.share, 0.125);
            QCOMPARE(producer.routing(), "Java murmur2");
        }
        Scenario scenario;
        copyProducerSettings(census->producers[0], *census, scenario);
        QCOMPARE(scenario.senders.count, 8);
        QCOMPARE(scenario.senders.settings["compression.type"], "lz4");
        QCOMPARE(scenario.partitioners, QStringList("java"));

        const auto sampled = censusOf(topic, {.records = 1500});
        QVERIFY(!sampled->sample.complete);
        QVERIFY(std::abs(sampled->producers[0].records - 500) < 150);
    }

    void pinnedAndShortLivedProducersAreTold()
    {
        const auto pinned = censusOf(writtenByJava(3, 200, 0, {"pinned=true"}, 6));
        VERIFY_HAS(findings(*pinned), "3 producers each write to a single partition");
        VERIFY_HAS(findings(*pinned), "3 of the 6 partitions (0–2)");
        const auto brief = censusOf(writtenByJava(20, 1, 0));
        VERIFY_HAS(findings(*brief), "20 producers each sent a few records");
        QVERIFY(!findings(*brief).contains("to a single partition"));
    }

    void eachProducerIsNamedByItsOwnRecords()
    {
        const QString topic = writtenByJava(1, 300, 0);
        writeByKcat(m_brokers, topic, keyLines(400));
        writeByKcat(m_brokers, topic, keyLines(500));
        verifyAgainstKafka(topic, 2);
        const auto census = censusOf(topic);
        QCOMPARE(census->producers[0].id, SampledProducer::noId);
        QCOMPARE(census->producers[0].routing(), "librdkafka CRC-32");
        QCOMPARE(census->producers[1].routing(), "Java murmur2");
        VERIFY_HAS(census->summary(), "without an id wrote 75.0%");
    }

    void producersWithoutAnIdKeepTheirOwnCodecs()
    {
        const QString topic = quickTopic(m_cluster, "codecs", 1);
        writeByKcat(m_brokers, topic, keyLines(3000), {"-z", "gzip", "-X", "linger.ms=2000"});
        writeByKcat(m_brokers, topic, keyLines(1000), {"-X", "batch.num.messages=1"});
        const Outcome outcome = m_brokers.cli({"producers", "--topic", topic, "--json"});
        const QJsonObject line = outcome.jsonLines().value(0);
        QCOMPARE(line["compression"].toString(), "gzip");
        QCOMPARE(line["compression_shares"].toObject(), (QJsonObject{{"gzip", 0.75}, {"none", 0.25}}));
        VERIFY_HAS(outcome.err, "25.0% of the records are not compressed");
        VERIFY_HAS(m_brokers.cli({"producers", "--topic", topic}).out, "gzip 75.0%, none 25.0%");
    }

    void aRuleAtAnotherPartitionCountIsNamedWithIt()
    {
        const QString topic = writtenByJava(1, 2000, 0, {}, 11);
        m_brokers.grow(topic, 12);
        QCOMPARE(censusOf(topic)->producers[0].routing(), "Java murmur2 at 11 partitions");
    }

    void cleanupTestCase()
    {
        m_cluster = {};
        QVERIFY(awaitBackground(60s));
    }
};

QTEST_GUILESS_MAIN(ProducersTest)
#include "producers_test.moc"
