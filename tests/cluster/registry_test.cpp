#include "models/base/bytes.h"
#include "models/formats/schema_registry.h"
#include "models/net/http.h"
#include "tests/support/closed_port.h"
#include "tests/support/records.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QProcess>
#include <QRegularExpression>
#include <QTest>
#include <QtEndian>

using namespace topicscope;
using namespace topicscope::test;

class RegistryTest : public QObject {
    Q_OBJECT

private:
    int publish(const QString& subject, const QString& file, const QString& type, const QJsonArray& references = {})
    {
        QNetworkAccessManager network;
        network.setProxy(QNetworkProxy::NoProxy);
        QNetworkRequest request(m_address + "/subjects/" + subject + "/versions");
        request.setHeader(QNetworkRequest::ContentTypeHeader, "application/vnd.schemaregistry.v1+json");
        const QJsonObject body{
            {"schema", QString(contentOf(schemaFolder + file))}, {"schemaType", type}, {"references", references}};
        QNetworkReply* reply = network.post(request, QJsonDocument(body).toJson());
        const QByteArray answer =
            QTest::qWaitFor([&] { return reply->isFinished(); }, 60'000) ? reply->readAll() : "no answer";
        const int id = QJsonDocument::fromJson(answer)["id"].toInt();
        if (id == 0) {
            qFatal("%s was not registered: %s", qPrintable(file), answer.constData());
        }
        return id;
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
    QProcess m_registry;
    QString m_address;
    QMap<QString, int> m_ids;
    QString m_topic;

private slots:
    void initTestCase()
    {
        m_registry.setProcessChannelMode(QProcess::MergedChannels);
        m_registry.start(SOURCE_DIR "/tests/support/registry.sh", QStringList());
        QString log;
        const auto address = [&] {
            return QRegularExpression(R"(Listening on: (http://127\.0\.0\.1:\d+)\s)")
                .match(log += m_registry.readAll())
                .captured(1);
        };
        QVERIFY2(QTest::qWaitFor([&] { return !address().isEmpty(); }, 200'000), qPrintable(log));
        m_address = address() + "/apis/ccompat/v6";
        QTRY_VERIFY_WITH_TIMEOUT(std::make_shared<SchemaRegistry>(QUrl(m_address))->check({}), 60'000);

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
        const auto registry = std::make_shared<SchemaRegistry>(QUrl(m_address));
        for (const Serialized& record : serializedRecords()) {
            // Python's Avro pads that one's decimal, and its JSON is spaced otherwise than it was written.
            if (record.json.find("-1.28") == std::string::npos) {
                const auto codec = must(Codec::open({record.format, {}, record.message}, record.file, registry));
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
        const auto registry = std::make_shared<SchemaRegistry>(QUrl(m_address));
        VERIFY_HAS(registry->fetch(999, {}).error().summary, "has no schema 999");
        VERIFY_HAS(registry->latestId("a/b c", {}).error().summary, "has no subject 'a/b c'");
        QVERIFY(!std::make_shared<SchemaRegistry>(QUrl(m_address + "/wrong"))->check({}));
        QVERIFY(!parseRegistryUrl("http://user:secret@127.0.0.1:1").error().text().contains("secret"));
        QVERIFY(!parseRegistryUrl("file:///etc"));

        const ClosedPort closed;
        const Outcome blind = consume({"--contains", "USD"}, "http://" + closed.address());
        QCOMPARE(blind.out, "");
        VERIFY_HAS(blind.err, "gave no usable answer");
        VERIFY_HAS(blind.err, QString("%1 could not be decoded").arg(serializedRecords().size()));
    }

    void cleanupTestCase()
    {
        m_registry.kill();
        m_registry.waitForFinished();
    }
};

QTEST_GUILESS_MAIN(RegistryTest)
#include "registry_test.moc"
