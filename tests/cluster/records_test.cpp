#include "models/messages/exporter.h"
#include "models/messages/importer.h"
#include "tests/support/records.h"

#include <QDateTime>
#include <QJsonArray>
#include <QProcess>
#include <QTest>

#include <random>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using namespace std::string_literals;

std::vector<Draft> randomRecords(unsigned seed, int count)
{
    std::mt19937 random(seed);
    const auto bytes = [&](bool withZeros) -> OwnedBytes {
        const std::array<std::string, 14> pieces{"null",
                                                 "=",
                                                 "-1",
                                                 "'",
                                                 "\"",
                                                 ",",
                                                 ";",
                                                 "\r\n",
                                                 "\r",
                                                 " ",
                                                 "é☃😀",
                                                 "\\u0041",
                                                 "\xEF\xBB\xBF",
                                                 "23958446825181076828"};
        const auto kind = random() % 6;
        std::string text;
        for (auto left = kind < 2 ? 0 : 1 + random() % 12; left > 0; --left) {
            if (kind < 4) {
                text += pieces[random() % pieces.size()];
            } else {
                text += static_cast<char>(withZeros ? random() % 256 : 1 + random() % 255);
            }
        }
        return kind == 0 ? OwnedBytes() : text;
    };
    std::vector<Draft> drafts(count);
    for (Draft& draft : drafts) {
        draft = {bytes(true),
                 bytes(true),
                 {},
                 random() % 20 == 0 ? noTimestamp : 1'600'000'000'000 + static_cast<std::int64_t>(random()),
                 random() % 3};
        // kcat prints a header only up to its first zero byte.
        for (auto left = random() % 4; left > 0; --left) {
            draft.headers.push_back({std::array{"a", "a", "é", ""}[random() % 4], bytes(false)});
        }
    }
    return drafts;
}

} // namespace

class RecordsTest : public QObject {
    Q_OBJECT

private:
    QString topic(int partitions, QMap<QString, QString> configs = {})
    {
        configs["retention.ms"] = "-1";
        return quickTopic(m_cluster, "records", partitions, configs);
    }

    Outcome produce(const QString& topic, const QStringList& arguments, const QByteArray& input = {}) const
    {
        return cli(QStringList{"produce", "--bootstrap-server", m_brokers.address(), "--topic", topic} + arguments,
                   input);
    }

    Outcome consume(const QString& topic, const QStringList& arguments) const
    {
        return m_brokers.cli(QStringList{"consume", "--exit-at-end", "--topic", topic} + arguments);
    }

    const Brokers m_brokers;
    const GatedCluster m_cluster = m_brokers.connect().cluster;

private slots:
    void randomRecordsSurviveExportAndImport()
    {
        const auto drafts = randomRecords(20, 3000);
        const QString source = topic(3);
        put(m_cluster, source, drafts);
        QList<QByteArray> expected;
        for (const Draft& draft : drafts) {
            expected.append(asKcatPrints(draft));
        }
        std::ranges::sort(expected);
        QCOMPARE(recordsByKcat(m_brokers, source), expected);

        for (const FileFormat format : {FileFormat::JsonLines, FileFormat::Csv}) {
            const QString path = scratchPath("export");
            QVERIFY(must(exportScan(*m_cluster, {.topics = {source}}, path, format, [](const ScanStatus&) {}, {}))
                        .complete());
            const QString copy = topic(3);
            QCOMPARE(produce(copy, {"--file", path, "--keep-partitions", "--format",
                                    fileFormatNames[static_cast<int>(format)]})
                         .err,
                     "Delivered 3,000 records.\n");
            QCOMPARE(recordsByKcat(m_brokers, copy), expected);
            QCOMPARE(m_brokers.endOffsetsByKafkaTool(copy), m_brokers.endOffsetsByKafkaTool(source));
        }
    }

    void whatKcatWritesIsReadAsItIs()
    {
        const QString name = topic(1);
        m_brokers.kcat({"-P", "-t", name, "-K:", "-Z", "-H", "a=1", "-H", "a=2", "-H", "n", "-H", "e="},
                       ":\nnull:null\n");
        m_brokers.kcat({"-P", "-t", name, "-K:"}, "k:\n:v\n");
        m_brokers.kcat({"-P", "-t", name, scratchFile("binary", QByteArray("\xff\0\x80", 3))});
        const auto lines = consume(name, {"--json"}).jsonLines();
        QCOMPARE(lines.size(), 5);
        const auto header = [](const char* header, const QJsonValue& value) {
            return QJsonObject{{"name", header}, {"value", value}};
        };
        QCOMPARE(lines[0]["headers"],
                 (QJsonArray{header("a", "1"), header("a", "2"), header("n", QJsonValue::Null), header("e", "")}));
        QVERIFY(lines[0]["key"].isNull() && lines[0]["value"].isNull());
        QVERIFY(lines[1]["key"] == "null" && lines[1]["value"] == "null");
        QCOMPARE(lines[2]["value"], "");
        QCOMPARE(lines[4]["value_base64"], "/wCA");

        const QString copy = topic(1);
        QCOMPARE(produce(copy, {"--format", "jsonl"}, consume(name, {"--json"}).out.toUtf8()).exitCode, 0);
        QCOMPARE(recordsByKcat(m_brokers, copy), recordsByKcat(m_brokers, name));
    }

    void largeIntegersKeepTheirDigits()
    {
        const QString name = topic(1, {{"flush.ms", "9223372036854775807"}});
        const QString value = R"({"a":73314510714175488,"b":23958446825181076828})";
        m_brokers.kcat({"-P", "-t", name}, value.toUtf8() + '\n');
        QCOMPARE(consume(name, {"--value-format", "json", "--where", "$.b == 23958446825181076828"}).out, value + '\n');
        QCOMPARE(consume(name, {"--where", "$.a == 73314510714175489"}).out, "");
        QCOMPARE(consume(name, {"--json"}).jsonLines().value(0)["value"], value);
        VERIFY_HAS(m_brokers.cli({"topics", "--describe", "--topic", name}).out, "flush.ms=9223372036854775807");
    }

    void keysGoWhereTheRealClientsPutThem()
    {
        QByteArray lines;
        for (int i = 0; i < 200; ++i) {
            lines += "ü-" + QByteArray::number(i) + ":v\n";
        }
        const auto placements = [&](const QString& name) {
            QStringList placed = m_brokers.kcat({"-C", "-e", "-t", name, "-f", "%k %p\n"}).lines();
            placed.sort();
            return placed;
        };
        const QStringList names{topic(7), topic(7), topic(7), topic(7)};
        produce(names[0], {"--key-separator", ":"}, lines);
        m_brokers.tool(
            "console-producer",
            {"--topic", names[1], "--reader-property", "parse.key=true", "--reader-property", "key.separator=:"},
            lines);
        produce(names[2], {"--key-separator", ":", "--partitioner", "librdkafka"}, lines);
        m_brokers.kcat({"-P", "-t", names[3], "-K:"}, lines);
        QCOMPARE(placements(names[0]).size(), 200);
        QCOMPARE(placements(names[0]), placements(names[1]));
        QCOMPARE(placements(names[2]), placements(names[3]));
    }

    void aBadFileSendsNothing()
    {
        const QString name = topic(1, {{"max.message.bytes", "1000"}, {"cleanup.policy", "compact"}});
        const QByteArray good = QByteArray(R"({"key":"k","value":"v"})"
                                           "\n")
                                    .repeated(500);
        for (const auto& [last, message] : std::initializer_list<std::pair<QByteArray, const char*>>{
                 {"{", "not JSON"},
                 {R"({"value":"v"})", "compacted"},
                 {"{\"key\":\"k\",\"value\":\"" + QByteArray(1000, 'v') + "\"}", "max.message.bytes"},
                 {R"({"key":"k","value":"v","timestamp":4102444800000})", "message.timestamp.after.max.ms"},
                 {R"({"key":"k","value":"v","headers":{"a\u0000b":""}})", "NUL"},
                 {R"({"key":"k","value":"v","timestamp":0})", "timestamp 0"}}) {
            const Outcome outcome = produce(name, {"--format", "jsonl"}, good + last);
            QCOMPARE(outcome.exitCode, 1);
            VERIFY_HAS(outcome.err, "Line 501: ");
            VERIFY_HAS(outcome.err, message);
        }
        QCOMPARE(m_brokers.endOffsetsByKafkaTool(name), std::vector<std::int64_t>{0});
        // Each record fits, though all of them together would not.
        QCOMPARE(produce(name, {"--format", "jsonl"}, good).exitCode, 0);
    }

    void anInterruptedImportSaysHowManyWereDelivered()
    {
        const QString name = topic(1);
        QProcess sender;
        sender.start(BINARY_DIR "/bin/topicscope-cli",
                     {"produce", "--bootstrap-server", m_brokers.address(), "--topic", name, "--rate", "50", "--file",
                      scratchFile("lines", QByteArray("x\n").repeated(10'000))});
        AWAIT(!scanAll(*m_cluster, {.topics = {name}}).records.empty());
        sender.terminate();
        QVERIFY(sender.waitForFinished());
        QCOMPARE(sender.exitCode(), 1);
        VERIFY_HAS(QString(sender.readAllStandardError()),
                   QString("Delivered %1 of 10,000 records").arg(m_brokers.endOffsetsByKafkaTool(name)[0]));
    }

    void aRefusedRecordIsReported()
    {
        // Only with its exact framing is this too large, so it is the broker that refuses.
        const QString name = topic(1, {{"max.message.bytes", "1000"}});
        VERIFY_HAS(sendOne(m_cluster, name, {.value = std::string(932, 'v')}, 0, {}).error().detail.toLower(),
                   "too large");
        QCOMPARE(must(sendOne(m_cluster, topic(1), {.value = std::string(900'000, 'v')}, 0, {})).lastOffset, 0);
    }

    void timestampsThatRetentionWouldDeleteAreNoted()
    {
        const QByteArray old = R"({"value":"v","timestamp":1700000000000})";
        const QStringList flags{"--format", "jsonl"};
        VERIFY_HAS(produce(quickTopic(m_cluster, "brief", 1, {{"retention.ms", "86400000"}}), flags, old).err,
                   "back to 2023-11-14");
        QVERIFY(!produce(topic(1), flags, old).err.contains("retention"));
    }
};

QTEST_GUILESS_MAIN(RecordsTest)
#include "records_test.moc"
