#include "tests/support/pulsar.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"

using namespace topicscope;
using namespace topicscope::test;

class SchemasTest : public QObject {
    Q_OBJECT

private:
    [[nodiscard]] QStringList shown(const QString& topic, const QStringList& arguments = {}) const
    {
        return m_pulsar.cli(QStringList{"consume", "--topic", topic, "--exit-at-end"} + arguments)
            .lines()
            .replaceInStrings("\"", "'");
    }

    Pulsar m_pulsar;

private slots:
    void aTopicsSchemaAppliesByItself_data()
    {
        QTest::addColumn<QString>("text");
        QTest::newRow("avro") << "{'amount':4711,'id':'o-1'}";
        QTest::newRow("json") << "{'id':'o-1','amount':4711}";
        QTest::newRow("protobuf-native") << "{'name':'o-1','number':4711,'options':[]}";
        QTest::newRow("protobuf") << "{'name':'o-1','number':4711}";
        QTest::newRow("pair") << "{'key':'k','value':{'amount':4711,'id':'o-1'}}";
        QTest::newRow("separated-pair") << "71\t{'amount':4711,'id':'o-1'}";
        QTest::newRow("int32") << "4711";
        QTest::newRow("double") << "4711.5";
    }

    void aTopicsSchemaAppliesByItself()
    {
        QFETCH(const QString, text);
        const QString kind = QTest::currentDataTag();
        const bool keyed = text.contains('\t');
        const QString topic = m_pulsar.newTopic(kind, 1);
        for (const bool batched : {true, false}) {
            m_pulsar.ask("send-typed", {{"topic", topic}, {"kind", kind}, {"batched", batched}});
        }
        QCOMPARE(shown(topic, {"--contains", "4711", "--property", keyed ? "print.key=true" : "print.key=false"}),
                 QStringList(2, text));

        const QStringList produce{"produce", "--topic", topic, "--property",
                                  keyed ? "parse.key=true" : "parse.key=false"};
        const Outcome sent = m_pulsar.cli(produce, quoted(text.toUtf8()));
        QVERIFY2(sent.exitCode == 0, qPrintable(sent.err));
        const QJsonArray read = m_pulsar.ask("read-typed", {{"topic", topic}, {"kind", kind}}).toArray();
        QCOMPARE(read.size(), 3);
        VERIFY_HAS(read[0].toString(), "4711");
        QCOMPARE(read[2], read[0]);
        VERIFY_HAS(m_pulsar.cli(produce, keyed ? "1\tno fit" : "no fit").err, "Line 1");
        QCOMPARE(shown(topic).size(), 3);
    }

    void digitsAreNotTakenForANumbersStoredBytes()
    {
        const QString topic = m_pulsar.newTopic("digits", 1);
        m_pulsar.ask("send-typed", {{"topic", topic}, {"kind", "int32"}});
        const QStringList produce{"produce", "--topic", topic, "--format", "jsonl"};
        const QByteArray exported = m_pulsar.cli({"consume", "--topic", topic, "--exit-at-end", "--json"}).out.toUtf8();
        QCOMPARE(m_pulsar.cli(produce, exported).exitCode, 0);
        const QByteArray digits = quoted("{'value':'4711'}");
        VERIFY_HAS(m_pulsar.cli(produce, digits).err, "may be text to encode");
        QCOMPARE(m_pulsar.cli(produce + QStringList{"--value-format", "topic-schema"}, digits).exitCode, 0);
        QCOMPARE(shown(topic), QStringList(3, "4711"));
    }

    void eachMessageIsReadByItsOwnVersion()
    {
        const QString topic = m_pulsar.newTopic("evolved", 0);
        for (const char* kind : {"avro", "avro-with-comment", "avro"}) {
            m_pulsar.ask("send-typed", {{"topic", topic}, {"kind", kind}});
        }
        const QString first = "{'amount':4711,'id':'o-1'}";
        QCOMPARE(shown(topic), (QStringList{first, "{'comment':'new','amount':4711,'id':'o-1'}", first}));
        VERIFY_HAS(m_pulsar.cli({"produce", "--topic", topic}, quoted("{'amount':1,'id':'x'}")).err,
                   "cannot name that version");
    }

    void aTimeOnACompactedTopicStartsAtThatTime()
    {
        const QString topic = m_pulsar.newTopic("compacted", 0);
        for (const char* value : {"0", "1", "2", "3"}) {
            m_pulsar.send(topic, {QJsonObject{{"key", "same"}, {"value", value}}});
            QTest::qWait(5);
        }
        const auto cluster = m_pulsar.connect().cluster;
        const std::int64_t second = scanAll(*cluster, {.topics = {topic}}).records[1].timestamp;
        m_pulsar.ask("compact", {{"topic", topic}});
        AWAIT(scanAll(*cluster, {.topics = {topic}}).status.notes.join(' ').contains("compacted copy"));
        QCOMPARE(shown(topic, {"--from-time", QString::number(second)}), (QStringList{"1", "2", "3"}));
    }
};

QTEST_GUILESS_MAIN(SchemasTest)
#include "schemas_test.moc"
