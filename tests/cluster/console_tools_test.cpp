#include "tests/support/consumers.h"
#include "tests/support/mock_cluster.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"

#include <QFile>

#include <fcntl.h>

#include <csignal>

using namespace topicscope;
using namespace topicscope::test;

namespace {

QStringList sorted(QStringList lines)
{
    lines.sort();
    return lines;
}

QSet<QString> valuesIn(const QString& path)
{
    QSet<QString> values;
    for (const QJsonObject& record : Outcome{.out = contentOf(path)}.jsonLines()) {
        values.insert(record["value"].toString());
    }
    return values;
}

} // namespace

/// Command lines and files of other tools, and what becomes of the lines that `produce` is given.
class ConsoleToolsTest : public QObject {
    Q_OBJECT

private:
    [[nodiscard]] Outcome produce(const QString& topic, const QStringList& arguments, const QByteArray& input) const
    {
        return cli(QStringList{"produce", "--bootstrap-server", m_brokers.address(), "--topic", topic} + arguments,
                   input);
    }

    [[nodiscard]] QStringList stored(const QString& topic) const
    {
        return m_brokers.kcat({"-C", "-e", "-q", "-Z", "-t", topic, "-f", "%h|%k|%s\n"}).lines();
    }

    const Brokers m_brokers{QStringList{"--brokers", "1"}};
    const GatedCluster m_cluster = m_brokers.connect().cluster;

private slots:
    void theConsolePropertiesActAsInKafkasTools()
    {
        const QString config = scratchFile("client.properties", "client.id=guide\n");
        const QString theirs = quickTopic(m_cluster, "theirs", 1);
        const QString ours = quickTopic(m_cluster, "ours", 1);
        const QStringList reading{
            "--producer.config", config,       "--property",         "parse.key=true", "--property",
            "key.separator=:",   "--property", "parse.headers=true", "--property",     "null.marker=-"};
        const QByteArray lines = "h:1,i:2\tk:v:w\nh:-\t-:v\n-\tk:-\n";
        m_brokers.tool("console-producer", QStringList{"--topic", theirs} + reading, lines);
        QCOMPARE(produce(ours, reading, lines).exitCode, 0);
        QCOMPARE(stored(theirs).size(), 3);
        QCOMPARE(stored(ours), stored(theirs));

        QStringList printing{"--topic", theirs, "--from-beginning", "--max-messages", "3", "--consumer.config", config};
        for (const char* property :
             {"print.key=true", "print.timestamp=true", "print.partition=true", "print.offset=true",
              "print.headers=true", "key.separator= | ", "null.literal=?"}) {
            printing << "--property" << property;
        }
        QCOMPARE(m_brokers.cli(QStringList("consume") + printing).lines(),
                 m_brokers.tool("console-consumer", printing).lines().filter("CreateTime"));
        const QString numbers = quickTopic(m_cluster, "numbers", 1);
        put(m_cluster, numbers, {{"four", "8 bytes!"}});
        const QString serialization = "org.apache.kafka.common.serialization.";
        const QStringList typed{"--topic",
                                numbers,
                                "--from-beginning",
                                "--max-messages",
                                "1",
                                "--property",
                                "print.key=true",
                                "--formatter",
                                "org.apache.kafka.tools.consumer.DefaultMessageFormatter",
                                "--key-deserializer",
                                serialization + "IntegerDeserializer",
                                "--value-deserializer",
                                serialization + "LongDeserializer"};
        QCOMPARE(m_brokers.cli(QStringList("consume") + typed).lines(),
                 m_brokers.tool("console-consumer", typed).lines().filter("\t"));
        VERIFY_HAS(m_brokers.cli({"consume", "--topic", theirs, "--group", "g"}).err, "commits nothing");
        VERIFY_HAS(produce(ours, {"--property", "value.schema={}"}, {}).err, "--value-format avro");
    }

    void groupFlagsActAsInKafkasTool()
    {
        const QString topic = quickTopic(m_cluster, "flags", 1);
        const std::int64_t now = QDateTime::currentMSecsSinceEpoch();
        put(m_cluster, topic,
            {{.value = "a", .timestamp = now - 7'200'000}, {.value = "b", .timestamp = now}, {.value = "c"}});
        readAndLeave(m_brokers, topic, topic, 2);
        const QStringList reset{"--reset-offsets", "--group", topic, "--topic", topic};
        for (const QStringList& target : {QStringList{"--by-duration", "PT1H"}, {"--to-current"}}) {
            const QStringList arguments = reset + target + QStringList{"--export", "--dry-run"};
            QCOMPARE(m_brokers.cli(QStringList("groups") + arguments).lines(),
                     m_brokers.tool("consumer-groups", arguments).lines());
        }
        const QString file = scratchFile("offsets.csv", "\xef\xbb\xbf" + topic.toUtf8() + ",0,1\r\n\r\n");
        QCOMPARE(
            m_brokers.cli({"groups", "--reset-offsets", "--group", topic, "--from-file", file, "--execute"}).exitCode,
            0);
        QCOMPARE(lagsByKafkaTool(m_brokers, topic).value(0), "1 3 2");
        VERIFY_HAS(m_brokers.cli({"groups", "--describe", "--group", topic, "--verbose"}).out, topic);

        const auto running = RunningConsumer::kcat(m_brokers, "running", topic);
        AWAIT_EQUAL_WITHIN(30s, m_brokers.cli({"groups", "--list", "--state", "Stable"}).out.count("running"), 1);
        for (const QStringList& arguments : {QStringList{"--list", "--state", "Stable"}, {"--list", "--state"}}) {
            const auto rows = [](const Outcome& outcome) {
                // Ours has a third column, the group's type.
                return sorted(outcome.lines().replaceInStrings(QRegularExpression(R"(^(\S+) +(\S+).*)"), "\\1 \\2"));
            };
            QCOMPARE(rows(m_brokers.cli(QStringList("groups") + arguments)),
                     rows(m_brokers.tool("consumer-groups", arguments)));
        }
        QCOMPARE(m_brokers.cli({"groups", "--delete-offsets", "--group", "running", "--topic", topic}).exitCode, 1);
        QCOMPARE(m_brokers.cli({"groups", "--delete-offsets", "--group", topic, "--topic", topic}).exitCode, 0);
        QVERIFY(lagsByKafkaTool(m_brokers, topic).isEmpty());
    }

    void aResetOfAllGroupsLeavesOutGroupsWithNothingToReset()
    {
        const QString topic = quickTopic(m_cluster, "all", 1);
        put(m_cluster, topic, {{.value = "a"}, {.value = "b"}});
        readAndLeave(m_brokers, "committed", topic, 2);
        readAndLeave(m_brokers, "uncommitted", topic, 2);
        m_brokers.tool("consumer-groups", {"--delete-offsets", "--group", "uncommitted", "--topic", topic});
        const QStringList reset{"groups", "--bootstrap-server", m_brokers.address(), "--reset-offsets", "--all-groups"};

        const Outcome exported = cli(reset + QStringList{"--all-topics", "--to-earliest", "--export"});
        QVERIFY2(exported.exitCode == 0, qPrintable(exported.err));
        VERIFY_HAS(exported.out, "committed," + topic + ",0,0");
        const Outcome applied =
            cli(reset + QStringList{"--from-file", "/dev/stdin", "--execute"}, exported.out.toUtf8());
        QVERIFY2(applied.exitCode == 0, qPrintable(applied.err));
        const QString ofOneGroup = scratchFile("one-group.csv", topic.toUtf8() + ",0,1\n");
        VERIFY_HAS(cli(reset + QStringList{"--from-file", ofOneGroup, "--execute"}).err, "exactly one --group");
        QCOMPARE(lagsByKafkaTool(m_brokers, "committed").value(0), "0 2 2");
    }

    /// The flags come from the tools' own help.
    void everyFlagOfKafkasToolsIsTakenOrExplained()
    {
        for (const auto& [tool, command] : {std::pair{"topics", "topics"},
                                            {"consumer-groups", "groups"},
                                            {"console-consumer", "consume"},
                                            {"console-producer", "produce"}}) {
            const Outcome help = run(LAUNCHER, {"tool", tool, "--help"});
            // A long name is wrapped after a hyphen.
            static const QRegularExpression flag(R"(^(--[a-z.-]*[a-z])(?:-  .*\n +([a-z-]+))?\b)",
                                                 QRegularExpression::MultilineOption);
            QStringList flags{"--no-such-flag"};
            for (const auto& match : flag.globalMatch(help.out + help.err)) {
                flags.append(match.captured(1) + (match.capturedLength(2) > 0 ? '-' + match.captured(2) : ""));
            }
            QVERIFY2(flags.size() > 15, tool);
            flags.removeIf([command = command](const QString& each) {
                return !cli({command, each}).err.contains("not expected");
            });
            QCOMPARE(flags, QStringList("--no-such-flag"));
        }
    }

    void topicFlagsActAsInKafkasTool()
    {
        const QString strict = uniqueName("strict");
        QCOMPARE(m_brokers
                     .cli({"topics", "--create", "--topic", strict, "--config", "cleanup.policy=[compact,delete]",
                           "--config", "min.insync.replicas=2", "--config", "retention.ms=3d", "--config",
                           "retention.bytes=1.5 GiB"})
                     .exitCode,
                 0);
        const QString byKafka = m_brokers.tool("topics", {"--describe", "--topic", strict}).out;
        VERIFY_HAS(byKafka, "cleanup.policy=compact,delete");
        VERIFY_HAS(byKafka, "retention.ms=259200000");
        VERIFY_HAS(byKafka, "retention.bytes=1610612736");
        const QString relaxed = quickTopic(m_cluster, "relaxed", 1);
        for (const QString flag : {"--under-min-isr-partitions", "--at-min-isr-partitions"}) {
            const QString theirs = m_brokers.tool("topics", {"--describe", flag}).out;
            const QString ours = m_brokers.cli({"topics", "--describe", flag}).out;
            QVERIFY(theirs.contains(strict) != theirs.contains(relaxed));
            QCOMPARE(ours.contains(strict), theirs.contains(strict));
            QCOMPARE(ours.contains(relaxed), theirs.contains(relaxed));
        }
    }

    void theJsonOfKcatKafAndRpkIsRead()
    {
        const QString source = quickTopic(m_cluster, "printed", 1);
        m_brokers.kcat({"-P", "-t", source, "-k", "k", "-H", "h=1"}, "v");
        const QByteArray others = quoted(
            "{'topic':'t','partition':0,'offset':0,'timestamp':'2026-11-04T12:53:46.841+02:00','headers':[{'key':"
            "'h','value':'1'}],'key':'k','payload':'v'}\n"
            "{\n  'topic': 't',\n  'key': 'k',\n  'value': 'v',\n  'headers': [\n    {'key': 'h', 'value': '1'}\n"
            "  ],\n  'timestamp': 1795000000000,\n  'partition': 0,\n  'offset': 0\n}\n"
            "{'topic':'t','key':'k','timestamp':1795000000000,'partition':0,'offset':1}\n");
        const QString topic = quickTopic(m_cluster, "foreign", 1);
        const Outcome sent = produce(topic, {"--format", "jsonl", "--new-timestamps"},
                                     m_brokers.kcat({"-C", "-e", "-q", "-J", "-t", source}).out.toUtf8() + others);
        VERIFY_HAS(sent.err, "tombstone");
        QCOMPARE(stored(topic), (QStringList{"h=1|k|v", "h=1|k|v", "h=1|k|v", "|k|NULL"}));
    }

    void linesTypedAtATerminalAreSentAtOnce()
    {
        const QString topic = quickTopic(m_cluster, "typed", 1);
        QFile terminal;
        QVERIFY(terminal.open(posix_openpt(O_RDWR | O_NOCTTY), QIODevice::WriteOnly | QIODevice::Unbuffered,
                              QFile::AutoCloseHandle));
        std::array<char, 64> name{};
        QVERIFY(unlockpt(terminal.handle()) == 0 && ptsname_r(terminal.handle(), name.data(), name.size()) == 0);
        QProcess typing;
        typing.setStandardInputFile(name.data());
        typing.start(cliProgram, {"produce", "--bootstrap-server", m_brokers.address(), "--topic", topic});
        terminal.write("one\ntwo\n");
        AWAIT_EQUAL_WITHIN(30s, stored(topic), (QStringList{"|NULL|one", "|NULL|two"}));
        kill(static_cast<pid_t>(typing.processId()), SIGINT);
        QVERIFY(typing.waitForFinished());
        VERIFY_HAS(typing.readAllStandardError() + typing.readAllStandardOutput(), "Delivered 2 records.");

        QCOMPARE(produce(topic, {"--format", "jsonl"}, quoted("{'value':'checked'}\n{\n")).exitCode, 1);
        QVERIFY(produce(topic, {"--format", "jsonl", "--stream"}, quoted("{'value':'three'}\n{\n")).exitCode != 0);
        QCOMPARE(stored(topic).mid(2), QStringList("|NULL|three"));
    }

    void aStreamedFileEndsAtAnInterrupt()
    {
        const QString topic = quickTopic(m_cluster, "interrupted", 1);
        QProcess stream;
        stream.start(cliProgram, {"produce", "--bootstrap-server", m_brokers.address(), "--topic", topic, "--stream",
                                  "--rate", "10", "--file", scratchFile("long.txt", QByteArray("x\n").repeated(9000))});
        m_brokers.kcat({"-C", "-c", "2", "-q", "-t", topic});
        kill(static_cast<pid_t>(stream.processId()), SIGINT);
        QVERIFY(stream.waitForFinished());
        QCOMPARE(stream.exitCode(), 1);
        VERIFY_HAS(stream.readAllStandardError(), QString("Stopped before line %1.").arg(stored(topic).size() + 1));
    }

    void retryFilesAreCheckedBeforeSending()
    {
        const QString topic = quickTopic(m_cluster, "retried", 1);
        const QString input = scratchFile("input.txt", "a\n");
        const QString other = scratchPath("other.jsonl");
        VERIFY_HAS(produce(topic, {"--file", input, "--save-failed", input}, {}).err, "named twice");
        VERIFY_HAS(produce(topic, {"--save-failed", other, "--save-unknown", other}, "a").err, "named twice");
        VERIFY_HAS(produce(topic, {"--save-failed", other + "/below"}, "a").err, "cannot be written");
        QCOMPARE(contentOf(input), "a\n");
        QVERIFY(stored(topic).isEmpty());
    }

    void withoutAProducerIdRecordsAreSentAllTheSame()
    {
        const MockCluster mock(1);
        mock.createTopics(1, 1);
        constexpr int initProducerIdRequest = 22;
        const std::vector errors(100, RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED);
        rd_kafka_mock_push_request_errors_array(mock.get(), initProducerIdRequest, errors.size(), errors.data());
        const Outcome sent = cli({"produce", "--bootstrap-server", mock.address(), "--topic", "topic-0"}, "a\nb\nc\n");
        QVERIFY2(sent.exitCode == 0, qPrintable(sent.err));
        VERIFY_HAS(sent.err, "without idempotence");
        QCOMPARE(mustRun("kcat", {"-b", mock.address(), "-C", "-e", "-q", "-t", "topic-0"}).out, "a\nb\nc\n");
    }

    void aFrozenBrokerLeavesFailedAndUnknownApart()
    {
        constexpr int records = 20'000;
        const QString topic = quickTopic(m_cluster, "frozen", 1);
        QByteArray lines;
        for (int number = 0; number < records; ++number) {
            lines += QByteArray::number(number) + '\n';
        }
        const QString failedPath = scratchPath("failed.jsonl");
        const QString unknownPath = scratchPath("unknown.jsonl");
        QProcess import;
        import.start(cliProgram,
                     {"produce", "--bootstrap-server", m_brokers.address(), "--topic", topic, "--rate", "500", "--file",
                      scratchFile("numbers.txt", lines), "--save-failed", failedPath, "--save-unknown", unknownPath});
        const auto values = [&] { return m_brokers.kcat({"-C", "-e", "-q", "-t", topic}).lines(); };
        m_brokers.kcat({"-C", "-c", "100", "-q", "-t", topic});
        const auto broker = static_cast<pid_t>(m_brokers.processes().first());
        kill(broker, SIGSTOP);
        const bool ended = import.waitForFinished(200'000);
        kill(broker, SIGCONT);
        QVERIFY(ended);
        VERIFY_HAS(import.readAllStandardError(), "may or may not be stored");

        const QSet<QString> failed = valuesIn(failedPath);
        const QSet<QString> unknown = valuesIn(unknownPath);
        QVERIFY(!unknown.isEmpty() && unknown.size() < failed.size() && !failed.intersects(unknown));
        // Kafka's tool waits until the broker leads the partition again.
        QVERIFY(m_brokers.endOffsetsByKafkaTool(topic).front() >= 100);
        QCOMPARE(produce(topic, {"--format", "jsonl", "--file", failedPath}, {}).exitCode, 0);
        const QStringList after = values();
        const QSet<QString> distinct(after.begin(), after.end());
        QCOMPARE(distinct.size(), after.size());
        QCOMPARE((distinct + unknown).size(), records);
    }
};

QTEST_GUILESS_MAIN(ConsoleToolsTest)
#include "console_tools_test.moc"
