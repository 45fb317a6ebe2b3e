#include "tests/support/user_classes.h"

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

class UserClassTest : public QObject {
    Q_OBJECT

    static Outcome route(const QString& name, const QStringList& more, const QByteArray& keys = "a\nbb\näöü\n")
    {
        return cli(
            QStringList{"route", "--partitions", "5", "--class-path", userClasses(), "--partitioner-class", name} +
                more,
            keys);
    }

    static Outcome kafka(const QString& mode, const QStringList& more = {}, const QByteArray& keys = "a\nbb\näöü\n")
    {
        return route("TeamKafkaPartitioner", QStringList{"--partitioner-config", "mode=" + mode} + more, keys);
    }

private slots:
    void aKafkaClassGetsWhatItsClientWouldGiveIt()
    {
        QCOMPARE(route("TeamKafkaPartitioner", {}).out, "1\n2\n3\n");
        QCOMPARE(kafka("long-key", {"--encoding", "int64"}, "7\n5000000003\n").out, "2\n3\n");
        QCOMPARE(kafka("topic-length", {"--topic", "abcd"}).out, "4\n4\n4\n");
        QCOMPARE(route("org.apache.kafka.clients.producer.RoundRobinPartitioner", {"--parallelism", "2"}).out,
                 "0\n0\n1\n");
    }

    void flinksOwnClassAndAPulsarRouterLoad()
    {
        const QString flink = mustRun(SOURCE_DIR "/tests/support/jars_of.sh", {"flink"}).out.trimmed() + "/*";
        const Outcome fixed =
            cli({"route", "--partitions", "2", "--parallelism", "3", "--class-path", flink, "--partitioner-class",
                 "org.apache.flink.streaming.connectors.kafka.partitioner.FlinkFixedPartitioner"},
                "a\na\na\na\n");
        QVERIFY2(fixed.out == "0\n1\n0\n0\n", qPrintable(fixed.out + fixed.err));
        QCOMPARE(route("TeamPulsarRouter", {}).out, "1\n2\n3\n");
    }

    void aFaultIsExplained_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("mode");
        QTest::addColumn<QStringList>("causes");
        const QString team = "TeamKafkaPartitioner";
        QTest::newRow("thrown") << team << "throw"
                                << QStringList{"IllegalStateException: no tenant",
                                               "at TeamKafkaPartitioner.tenantOf(TeamKafkaPartitioner.java:",
                                               "At record 2, with the key \"bb\""};
        QTest::newRow("out of range") << team << "too-high" << QStringList{"returned 5", "from 0 to 4"};
        QTest::newRow("endless") << team << "loop"
                                 << QStringList{"ran for over 10 s", "at TeamKafkaPartitioner.misbehave"};
        QTest::newRow("memory") << team << "hoard" << QStringList{"more than 512 MiB"};
        QTest::newRow("exit") << team << "exit" << QStringList{"exited before returning a result", "Exit code 7"};
        QTest::newRow("the connection's config")
            << team << "x\nssl.endpoint.identification.algorithm=" << QStringList{"cannot be set for a partitioner"};
        QTest::newRow("absent") << "com.example.Absent" << "" << QStringList{"has no class com.example.Absent"};
        QTest::newRow("no partitioner") << "java.lang.String" << "" << QStringList{"is not a partitioner"};
    }

    void aFaultIsExplained()
    {
        QFETCH(QString, name);
        QFETCH(QString, mode);
        QFETCH(QStringList, causes);
        const Outcome outcome = route(name, {"--partitioner-config", "mode=" + mode});
        QCOMPARE(outcome.exitCode, 1);
        QCOMPARE(outcome.out, "");
        for (const QString& cause : causes) {
            VERIFY_HAS(outcome.err, cause);
        }
    }

    void aScenarioRunsItsClassOnlyOnceTheClassPathIsGiven()
    {
        const QByteArray fields = "{'format': 'topicscope-scenario', 'version': 2, 'partitions': 4, 'partitioners': "
                                  "['class'], 'workload': {'records': 10}, 'script': {'headers': 'tenant=3'}, "
                                  "'java_class': {'name': 'TeamPulsarRouter', 'class_path': '" +
                                  userClasses().toUtf8() + "'}}";
        const QString path = scratchFile("class.json", QByteArray(fields).replace('\'', '"'));
        const Outcome refused = cli({"lab", path, "--allow-script"});
        QCOMPARE(refused.exitCode, 1);
        VERIFY_HAS(refused.err, "has not been run");
        QCOMPARE(cli({"lab", path, "--class-path", userClasses(), "--json"}).jsonLines().value(3)["predicted"].toInt(),
                 10);
        QCOMPARE(cli({"route", "--partitions", "5", "--partitioner-class", "TeamPulsarRouter"}).exitCode, 2);
        VERIFY_HAS(cli({"lab", path, "--class-path", scratchPath("absent.jar")}).err,
                   "absent.jar, which does not exist");
    }

    void withoutJavaThatIsSaid()
    {
        const Outcome routed = cliWithoutJava(
            {"route", "--partitions", "5", "--class-path", userClasses(), "--partitioner-class", "TeamPulsarRouter"},
            "a\n");
        QCOMPARE(routed.exitCode, 1);
        VERIFY_HAS(routed.err, "Java was not found");
    }
};

QTEST_GUILESS_MAIN(UserClassTest)
#include "user_class_test.moc"
