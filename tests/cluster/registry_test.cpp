#include "models/base/bytes.h"
#include "models/formats/schema_registry.h"
#include "models/net/http.h"
#include "tests/support/closed_port.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"

#include <QTest>
#include <QtEndian>

using namespace topicscope;
using namespace topicscope::test;

class RegistryTest : public QObject {
    Q_OBJECT

private:
    int publish(const QString& subject, const QString& file, const QString& type, const QJsonArray& references = {})
    {
        return m_registry.publish(subject, contentOf(schemaFolder + file), type, references);
    }

    /// The serializer's bytes, under the id that this registry gave the schema.
    [[nodiscard]] std::string framed(const Serialized& record) const
    {
        std::string bytes = record.bytes;
        qToBigEndian<qint32>(m_ids[record.file], &bytes[1]);
        return bytes;
    }

    [[nodiscard]] Outcome consume(const QStringList& arguments, const QString& registry) const
    {
        return m_brokers.cli(
            QStringList{"consume", "--exit-at-end", "--topic", m_topic, "--schema-registry", registry} + arguments);
    }

    const Brokers m_brokers;
    const GatedCluster m_cluster = m_brokers.connect().cluster;
    const RealRegistry m_registry;
    const QString m_address = m_registry.address();
    QMap<QString, int> m_ids;
    QString m_topic;

private slots:
    void initTestCase()
    {
        const auto reference = [](const char* name, const char* subject) {
            return QJsonArray{QJsonObject{{"name", name}, {"subject", subject}, {"version", 1}}};
        };
        publish("money", "money.avsc", "AVRO");
        publish("address", "address.proto", "PROTOBUF");
        m_ids = {{"order.avsc", publish("order.avsc", "order.avsc", "AVRO", reference("shop.Money", "money"))},
                 {"everything.avsc", publish("everything.avsc", "everything.avsc", "AVRO")},
                 {"parcel.proto",
                  publish("parcel.proto", "parcel.proto", "PROTOBUF", reference("address.proto", "address"))},
                 {"payment.json", publish("payment.json", "payment.json", "JSON")}};
        m_topic = quickTopic(m_cluster, "schemas", 1);
        for (const Serialized& record : serializedRecords()) {
            m_brokers.kcat({"-P", "-t", m_topic, scratchFile("value", QByteArray::fromStdString(framed(record)))});
        }
    }

    void recordsAreDecodedAndSearched()
    {
        QStringList expected;
        for (const Serialized& record : serializedRecords()) {
            expected.append(toText(must(Json::parse(record.json)).compact()));
        }
        QCOMPARE(consume({}, m_address).lines(), expected);
        QCOMPARE(consume({"--where", "$.total.amount > 23958446825181076828"}, m_address).lines(), expected.mid(0, 1));
        QCOMPARE(consume({"--contains", "2023-11-14T22"}, m_address).lines(), expected.filter("Köln"));
        const QJsonObject exported = consume({"--json"}, m_address).jsonLines().value(0);
        QCOMPARE(exported["value_decoded"], expected[0]);
        QCOMPARE(exported["value_base64"], toText(toBase64(framed(serializedRecords()[0]))));
    }

    void encodingGivesTheSerializersBytes()
    {
        const auto registry = std::make_shared<SchemaRegistry>(QList{QUrl(m_address)});
        for (const Serialized& record : serializedRecords()) {
            // Python's Avro pads that one's decimal, and its JSON is spaced otherwise than it was written.
            if (record.json.find("-1.28") == std::string::npos) {
                const auto codec = must(Codec::open({record.format, {}, record.message, record.file}, {}, {registry}));
                const std::string json = must(Json::parse(record.json)).compact();
                QCOMPARE(toHex(must(codec->encode(json, std::nullopt, {}))), toHex(framed(record)));
            }
        }
        const Outcome refused =
            cli({"produce", "--bootstrap-server", m_brokers.address(), "--topic", m_topic, "--schema-registry",
                 m_address, "--value-format", "avro", "--value-subject", "order.avsc"},
                "{\"id\":1,\"total\":{\"amount\":1}}\n{\"id\":1}\n");
        VERIFY_HAS(refused.err, "Line 2: The JSON does not fit the Avro schema");
    }

    void failuresAreNamed()
    {
        const auto registry = std::make_shared<SchemaRegistry>(QList{QUrl(m_address)});
        VERIFY_HAS(registry->fetch("s", {.number = 999}, {}).error().summary, "has no schema 999");
        VERIFY_HAS(readVersion(registry->client(), "a/b c", 0, {}).error().summary, "has no subject 'a/b c'");
        QVERIFY(!RegistryClient({QUrl(m_address + "/wrong")}, {}).check({}));
        QVERIFY(!parseRegistryUrls("http://user:secret@127.0.0.1:1").error().text().contains("secret"));
        QVERIFY(!parseRegistryUrls("file:///etc"));

        const ClosedPort closed;
        const Outcome blind = consume({"--contains", "USD"}, "http://" + closed.address());
        QCOMPARE(blind.out, "");
        VERIFY_HAS(blind.err, "gave no usable answer");
        VERIFY_HAS(blind.err, QString("%1 could not be decoded").arg(serializedRecords().size()));
    }

    void apicuriosLongIdIsAGlobalId()
    {
        // The same schema under a second subject gets a new global id, and keeps its content id.
        const QByteArray schema = QByteArray(orderSchema).replace("Order", "Long");
        const int contentId = m_registry.publish("first-of-two", schema);
        m_registry.publish("second-of-two", schema);
        const qint64 globalId =
            m_registry.ask("/../../registry/v2/groups/default/artifacts/second-of-two/meta")["globalId"].toInteger();
        QVERIFY(globalId > contentId);
        std::string value(9, '\0');
        qToBigEndian(globalId, &value[1]);
        const GatedCluster cluster = m_brokers.connect().cluster;
        const QString topic = quickTopic(cluster, "long-id", 1);
        put(cluster, topic, {{.value = value + "\6o-1\16"}});
        QCOMPARE(m_brokers.cli({"consume", "--exit-at-end", "--topic", topic, "--schema-registry", m_address}).out,
                 quoted("{'id':'o-1','amount':7}\n"));
    }

    void aWrongAddressPassesNoSchema()
    {
        const Outcome checked = cli({"schemas", "--schema-registry", m_address + "/x", "--check", "--subject", "money",
                                     "--file", scratchFile("any.avsc", orderSchema)});
        QCOMPARE(checked.exitCode, 1);
        QVERIFY(!checked.out.contains("Compatible"));
    }

    void referencesThatWereNotStoredAreToldOf()
    {
        const QByteArray schema = QByteArray(orderSchema).replace("Order", "Forgetful");
        m_registry.publish("forgetful", schema);
        const Outcome again =
            cli({"schemas", "--schema-registry", m_address, "--register", "--subject", "forgetful", "--file",
                 scratchFile("forgetful.avsc", schema), "--reference", "shop.Money=money:1"});
        QVERIFY(m_registry.ask("/subjects/forgetful/versions/latest")["references"].toArray().isEmpty());
        QCOMPARE(again.exitCode, 1);
        VERIFY_HAS(again.err, "different references");
    }

    void theSchemasCommandReadsAndChanges()
    {
        const auto schemas = [&](const QStringList& arguments) {
            return m_brokers.cli(QStringList{"schemas", "--schema-registry", m_address} + arguments);
        };
        QVERIFY(schemas({"--list"}).lines().contains("parcel.proto"));
        VERIFY_HAS(schemas({"--describe", "--subject", "order.avsc"}).err, "shop.Money=money:1");
        VERIFY_HAS(schemas({"--topics", "--subject", "payment.json"}).out, m_topic);

        const QStringList subject{"--subject", "a/b c"};
        const auto versions = [&] { return m_registry.ask("/subjects/a%2Fb%20c/versions").toArray(); };
        const QString first = scratchFile("first.avsc", "\xef\xbb\xbf" + orderSchema + "\r\n");
        const QString second = scratchFile("second.avsc", QByteArray(orderSchema).replace("int", "string"));
        VERIFY_HAS(schemas(subject + QStringList{"--register", "--file", first, "--read-only"}).err, "read-only");
        VERIFY_HAS(
            schemas(subject + QStringList{"--check", "--file", scratchFile("bad.avsc", quoted("{'type':'strng'}"))})
                .err,
            "strng");
        QCOMPARE(versions(), QJsonArray());
        QCOMPARE(schemas(subject + QStringList{"--register", "--file", first}).exitCode, 0);
        QCOMPARE(schemas(subject + QStringList{"--set-compatibility", "backward"}).exitCode, 0);
        QCOMPARE(schemas(subject + QStringList{"--check", "--file", second}).exitCode, 1);
        QCOMPARE(schemas(subject + QStringList{"--register", "--file", second}).exitCode, 1);
        QCOMPARE(schemas(subject + QStringList{"--set-compatibility", "NONE"}).exitCode, 0);
        QCOMPARE(schemas(subject + QStringList{"--register", "--file", second}).exitCode, 0);
        QCOMPARE(versions(), (QJsonArray{1, 2}));
        QCOMPARE(schemas(subject + QStringList{"--diff"}).lines().filter(QRegularExpression("^[-+] ")).size(), 2);
        QCOMPARE(schemas(subject + QStringList{"--delete"}).exitCode, 2);
        QCOMPARE(schemas(subject + QStringList{"--delete", "--schema-version", "1"}).exitCode, 0);
        QCOMPARE(versions(), QJsonArray{2});
    }
};

QTEST_GUILESS_MAIN(RegistryTest)
#include "registry_test.moc"
