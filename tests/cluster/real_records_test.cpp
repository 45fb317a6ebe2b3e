#include "models/base/bytes.h"
#include "models/formats/json.h"
#include "models/formats/schema_registry.h"
#include "models/messages/topic_readers.h"
#include "tests/support/closed_port.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"
#include "tests/support/transactional_producer.h"

#include <QtEndian>

#include <future>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using namespace std::string_literals;

const QString order = quoted("{'id':'o-1','amount':4711}");
const std::string orderBytes = "\6o-1\xce\x49";

template <class Number>
std::string bigEndian(Number number)
{
    std::string bytes(sizeof number, '\0');
    qToBigEndian(number, bytes.data());
    return bytes;
}

std::string withId(qint32 id, const std::string& payload)
{
    return '\0' + bigEndian(id) + payload;
}

/// The stub answers only while this thread's event loop runs.
auto besideEventLoop(const auto& work)
{
    auto result = std::async(std::launch::async, work);
    while (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        QTest::qWait(5);
    }
    return result.get();
}

} // namespace

/// Records of the kinds that users report, read through the command line.
class RealRecordsTest : public QObject {
    Q_OBJECT

private:
    void store(const std::vector<Draft>& drafts)
    {
        m_topic = quickTopic(m_cluster, "reported", 1);
        put(m_cluster, m_topic, drafts);
    }

    [[nodiscard]] Outcome consume(const QStringList& arguments = {}) const
    {
        return m_brokers.cli(
            QStringList{"consume", "--exit-at-end", "--topic", m_topic, "--schema-registry", m_registry->address()} +
            arguments);
    }

    [[nodiscard]] Outcome produce(const QStringList& arguments, const QString& input) const
    {
        return cli(QStringList{"produce", "--bootstrap-server", m_brokers.address(), "--topic", m_topic,
                               "--schema-registry", m_registry->address()} +
                       arguments,
                   input.toUtf8());
    }

    void makeLatest(int id, const QString& suffix = "-value")
    {
        QJsonObject latest = m_registry->replies["/schemas/ids/" + QString::number(id)];
        latest["id"] = id;
        latest["version"] = 1;
        m_registry->replies["/subjects/" + m_topic + suffix + "/versions/latest"] = latest;
    }

    const Brokers m_brokers;
    const GatedCluster m_cluster = m_brokers.connect().cluster;
    std::unique_ptr<RegistryStub> m_registry;
    QString m_topic;

private slots:
    void init() { m_registry = std::make_unique<RegistryStub>(); }

    void avroBytesHaveNoLength()
    {
        m_registry->add(1, quoted("'bytes'"));
        store({{.value = withId(1, "raw bytes")}});
        makeLatest(1);
        const QString shown = consume().out;
        QCOMPARE(shown, quoted("'cmF3IGJ5dGVz'\n"));
        QCOMPARE(produce({"--value-format", "avro"}, shown).exitCode, 0);
        QVERIFY(scanAll(*m_cluster, {.topics = {m_topic}}).records[1].value == withId(1, "raw bytes"));
    }

    void anIdMayBeInAHeader()
    {
        m_registry->add(1, orderSchema);
        m_registry->replies["/schemas/guids/2d86cd09-3aa8-420d-a0bd-86eba56c8595"] = {{"schema", QString(orderSchema)}};
        store({{.value = orderBytes, .headers = {{"__value_schema_id", must(fromBase64("AS2GzQk6qEINoL2G66VshZU="))}}},
               {.value = orderBytes, .headers = {{"__value_schema_id", withId(1, "")}}}});
        QCOMPARE(consume({"--contains", "4711"}).lines(), QStringList(2, order));
    }

    void keysThatLookLikeIdsDoNotStarveTheValues()
    {
        m_registry->add(6, quoted("'string'"));
        m_registry->add(7, orderSchema);
        std::vector<Draft> drafts;
        drafts.reserve(300);
        for (qint64 day = 0; day < 300; ++day) {
            drafts.push_back({bigEndian(1'750'000'000'000 + day * 86'400'000),
                              day < 299 ? withId(6, "\2a") : withId(7, orderBytes)});
        }
        store(drafts);
        QCOMPARE(consume({"--contains", "4711"}).lines(), QStringList(order));
    }

    void aNumberThatLooksLikeAnIdSetsNoExpectation()
    {
        m_registry->add(1, orderSchema);
        store({{bigEndian<qint64>(20'000'000), "plain"}, {"k", withId(1, orderBytes)}});
        const auto registry = std::make_shared<SchemaRegistry>(QList<QUrl>{QUrl(m_registry->address())});
        const auto ids = must(besideEventLoop([&] { return recentSchemaIds(*m_cluster, m_topic, 2, registry, {}); }));
        QCOMPARE(ids[0].size(), 0);
        QCOMPARE(ids[1].size(), 1);
    }

    void whatASearchCannotReadIsCountedAndListed()
    {
        const std::string gzipped =
            must(fromBase64("H4sIAAAAAAACA6tWyi9KSS1SslJQyktNTclJ1TVU0lFQKkhMQQgp4KOUagFHdCg7QwAAAA=="));
        store({{.value = gzipped}, {.value = "J\xfcrgen"}, {.value = withId(9, orderBytes)}, {.value = "plain"}});
        const Outcome found = consume({"--contains", "needle-1"});
        QCOMPARE(found.lines().size(), 1);
        const Outcome blind = consume({"--contains", "Jürgen"});
        VERIFY_HAS(blind.err, "Not fully searched: 0 matches");
        VERIFY_HAS(blind.err, "2 could not be decoded");
        VERIFY_HAS(blind.err, "offset 2. Value: It seems to refer to schema 9");
        const QList<QJsonObject> listed = consume({"--contains", "Jürgen", "--unreadable", "--json"}).jsonLines();
        QCOMPARE(listed.size(), 2);
        QCOMPARE(listed[0]["offset"], 1);
        QCOMPARE(listed[1]["offset"], 2);
    }

    void protobufNeedsNoReferenceForBuiltInImports()
    {
        const auto add = [&](int id, const QByteArray& text) {
            m_registry->add(id, quoted("syntax = 'proto3';\n" + text), "PROTOBUF");
        };
        add(1, "message Row { int32 quantity = 1 [(confluent.field_meta) = { params: [{ key: 'k', value: 'v' }] }]; }");
        add(2, "import 'confluent/type/decimal.proto'; message Row { confluent.type.Decimal price = 1; }");
        add(3, "import 'google/type/date.proto'; message Row { google.type.Date day = 1; }");
        add(4, "message Outer { map<string, string> tags = 1; message Inner { string city = 1; int32 zip = 2; } }");
        const std::string oslo = "\n\4Oslo\x10\7";
        store({{.value = withId(1, must(fromHex("000805")))},
               {.value = withId(2, must(fromHex("000a080a02303910051802")))},
               {.value = withId(3, must(fromHex("000a0708ea0f10031804")))},
               // As Java counts the messages, and as Python does.
               {.value = withId(4, "\4\0\0"s + oslo)},
               {.value = withId(4, "\4\0\2"s + oslo)}});
        QCOMPARE(consume().out, quoted("{'quantity':5}\n{'price':123.45}\n{'day':{'year':2026,'month':3,'day':4}}\n"
                                       "{'city':'Oslo','zip':7}\n{'city':'Oslo','zip':7}\n"));
    }

    void aNestedMessageThatFitsBothWaysOfCountingIsToldOf()
    {
        m_registry->add(1,
                        quoted("syntax = 'proto3'; message Payment { map<string, int64> counters = 1; "
                               "message Card { string last4 = 1; } message Line { string sku = 1; } }"),
                        "PROTOBUF");
        store({{.value = withId(1, "\4\0\2\n\1a"s)}});
        VERIFY_HAS(consume().err, "its message type is Payment.Card instead");
        VERIFY_HAS(consume({"--where", "$.last4 == a"}).err, "Not fully searched");
    }

    void aBusyRegistryIsAskedAgainAndADeadAddressPassedOver()
    {
        m_registry->add(1, orderSchema);
        m_registry->add(2, orderSchema);
        store({{.value = withId(1, orderBytes)}, {.value = withId(2, orderBytes)}});
        m_registry->failures = {429, 503};
        QCOMPARE(consume().lines(), QStringList(2, order));
        const ClosedPort closed;
        QCOMPARE(m_brokers
                     .cli({"consume", "--exit-at-end", "--topic", m_topic, "--schema-registry",
                           "http://" + closed.address() + ',' + m_registry->address()})
                     .lines(),
                 QStringList(2, order));
    }

    void contextsAndDeletedReferencesAreAskedForAsConfluentDoes()
    {
        store({{.value = withId(1, orderBytes)}});
        m_registry->add(1, quoted("'null'"));
        m_registry->replies["/schemas/ids/1?subject=" + m_topic + "-value"] = {
            {"schema", "\"Order\""},
            {"references", QJsonArray{QJsonObject{{"name", "Order"}, {"subject", "order"}, {"version", 2}}}}};
        m_registry->replies["/subjects/order/versions/2?deleted=true"] = {{"schema", QString(orderSchema)}};
        QCOMPARE(consume().lines(), QStringList(order));
    }

    void aLookupStaysInItsContext()
    {
        SchemaRegistry registry({QUrl(m_registry->address())});
        m_registry->replies["/schemas/ids/1?subject=:.staging:"] = {{"schema", QString(orderSchema)}};
        const SharedSchema schema =
            must(besideEventLoop([&] { return registry.fetch(":.staging:orders-value", {.number = 1}, {}); }));
        QCOMPARE(toText(must(schema->decode(orderBytes, {})).text), order);
    }

    void aNewWindowedKeyGetsTheKeysSchema()
    {
        m_registry->add(1, quoted("'string'"));
        store({});
        const QStringList encoding{"--key-format", "windowed", "--key-separator", "|"};
        const QString line = quoted("{'key':'alice','window_start':1780000020000}|1");
        QCOMPARE(produce(encoding, line).exitCode, 0);
        const auto requestsFor = [&](int lines) {
            m_registry->requests.clear();
            const Outcome checked = produce(encoding + QStringList("--dry-run"), (line + '\n').repeated(lines));
            return std::pair(checked.exitCode, m_registry->requests.size());
        };
        QCOMPARE(requestsFor(20), std::pair(0, requestsFor(1).second));
        makeLatest(1, "-key");
        QCOMPARE(produce(encoding, line).exitCode, 0);
        const auto records = scanAll(*m_cluster, {.topics = {m_topic}}).records;
        const std::string window = bigEndian<qint64>(1'780'000'020'000);
        QVERIFY(records.at(0).key == "alice" + window);
        QVERIFY(records.at(1).key == withId(1, "\12alice") + window);
    }

    void theRegistrysLoginIsTakenFromAClientsFile()
    {
        m_registry->add(1, orderSchema);
        store({{.value = withId(1, orderBytes)}});
        const auto consumeWith = [&](const QString& lines) {
            m_registry->requests.clear();
            return m_brokers.cli({"consume", "--exit-at-end", "--topic", m_topic, "--command-config",
                                  scratchFile("client.properties", lines.arg(m_registry->server.address()).toUtf8())});
        };
        for (const char* lines : {"schema.registry.url=http://user:wo%40rd@%1\nbasic.auth.credentials.source=URL",
                                  "schema.registry.url=http://%1/,http://%1\nbasic.auth.user.info=user:wo@rd",
                                  "schema.registry.url=http://%1\nbasic.auth.credentials.source=SASL_INHERIT\n"
                                  "sasl.jaas.config=PlainLoginModule required username='user' password='wo@rd';"}) {
            const Outcome outcome = consumeWith(lines);
            QVERIFY2(outcome.lines() == QStringList(order), qPrintable(outcome.err));
            VERIFY_HAS(m_registry->requests.last(), QByteArray("user:wo@rd").toBase64());
        }
        const Outcome withoutRegistry = consumeWith("schema.registry.url=ftp://user:hunter2@%1");
        QCOMPARE(withoutRegistry.exitCode, 0);
        VERIFY_HAS(withoutRegistry.err, "schema.registry.url");
        QVERIFY(!withoutRegistry.err.contains("hunter2"));
    }

    void windowedKeysAreShownWithAndWithoutASchema()
    {
        m_registry->add(1, quoted("{'type':'record','name':'Key','fields':[{'name':'user','type':'string'}]}"));
        const std::string window = bigEndian<qint64>(1'780'000'020'000);
        store({{"alice" + window, "3"}, {withId(1, "\12alice") + window, "4"}});
        QCOMPARE(consume({"--property", "print.key=true"}).out,
                 quoted("{'key':'alice','window_start':1780000020000}\t3\n"
                        "{'key':{'user':'alice'},'window_start':1780000020000}\t4\n"));
    }

    void jsonForATopicWithASchemaIsWarnedOf()
    {
        m_registry->add(1, orderSchema);
        store({});
        makeLatest(1);
        const Outcome raw = produce({}, order);
        QCOMPARE(raw.exitCode, 0);
        VERIFY_HAS(raw.err, "readers expect Avro");
        const QString file = scratchFile("order.avsc", orderSchema);
        VERIFY_HAS(produce({"--value-format", "avro", "--value-schema", file, "--dry-run"}, order).err,
                   "without an id");
        QVERIFY(!produce({"--value-format", "topic-schema"}, order).err.contains("readers expect"));
        const auto records = scanAll(*m_cluster, {.topics = {m_topic}}).records;
        QVERIFY(records[0].value == order.toStdString() && records[1].value == withId(1, orderBytes));
    }

    void whatCouldMeanTwoThingsIsRefused()
    {
        m_registry->add(1, "message Created { optional string id = 1; } message Cancelled { optional string id = 1; }",
                        "PROTOBUF");
        m_registry->add(2, orderSchema);
        store({{.value = withId(1, "\2\2\n\1a")}});
        makeLatest(1);
        const QString shown = consume().out;
        const QStringList encoding{"--value-format", "topic-schema"};
        VERIFY_HAS(produce(encoding, shown).err, "fits both Created and Cancelled");
        VERIFY_HAS(produce(encoding, "null").err, "null.marker");
        const Outcome streamed = produce(encoding + QStringList{"--value-message", "Cancelled", "--stream", "--json"},
                                         shown + "{\n" + shown);
        QCOMPARE(streamed.jsonLines().value(0)["failed"], 1);
        const auto records = scanAll(*m_cluster, {.topics = {m_topic}}).records;
        QVERIFY(records.size() == 2 && records[1].value == records[0].value);
        const QString avro = quoted("{'value_base64':'%1'}");
        VERIFY_HAS(produce({"--format", "jsonl", "--dry-run"}, avro.arg(toText(toBase64(withId(2, orderBytes))))).err,
                   "It is Avro.");
        VERIFY_HAS(m_brokers.cli({"consume", "--topic", m_topic, "--exit-at-end"}).err, "add --schema-registry");
    }

    void kafkasOwnTopicsAreDecoded()
    {
        store({{.value = "a"}, {.value = "b"}});
        const QString topic = m_topic;
        readAndLeave(m_brokers, topic, topic, 2);
        const auto javaGroup = RunningConsumer::java(m_brokers, topic + "-new", topic);
        AWAIT_EQUAL_WITHIN(60s, lagsByKafkaTool(m_brokers, topic + "-new").value(0), "2 2 0");
        TransactionalProducer transactional(m_brokers.address(), topic);
        transactional.begin("c");
        transactional.commit();

        m_topic = "__consumer_offsets";
        const Outcome groups = consume({"--contains", topic, "--property", "print.key=true"});
        VERIFY_HAS(groups.err, "Complete: ");
        VERIFY_HAS(groups.out,
                   QString(quoted("'group':'%1','topic':'%1','partition':0}\t{'type':'offset-commit','offset':2,"))
                       .arg(topic));
        VERIFY_HAS(groups.out, quoted("'client_id':'rdkafka'"));
        VERIFY_HAS(groups.out, QString(quoted("'topics':['%1']")).arg(topic));
        m_topic = "__transaction_state";
        const Outcome transactions = consume({"--contains", topic});
        VERIFY_HAS(transactions.err, "Complete: ");
        VERIFY_HAS(transactions.out, "PrepareCommit");
    }
};

QTEST_GUILESS_MAIN(RealRecordsTest)
#include "real_records_test.moc"
