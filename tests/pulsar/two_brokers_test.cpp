#include "models/net/http.h"
#include "tests/support/far_side.h"
#include "tests/support/http_stub.h"
#include "tests/support/pulsar.h"
#include "tests/support/running_cli.h"

using namespace topicscope;
using namespace topicscope::test;

/// A Pulsar that demands a token, and whose topics move between two brokers.
class TwoBrokersTest : public QObject {
    Q_OBJECT

    Pulsar m_pulsar{{"--brokers", "2", "--secure"}};
    QStringList m_login{"--command-config", m_pulsar.clientConfig("token")};
    QString m_topic = m_pulsar.newTopic("moving", 2);

    Outcome ours(const QStringList& arguments, const QByteArray& input = {})
    {
        return mustRun(cliProgram, m_login + arguments, input);
    }

    /// Asks the admin API directly, and follows its redirects.
    QByteArray admin(const QString& path, const QByteArray& method = "GET")
    {
        const Access access{.credentials = {.tokens = fixedToken(m_pulsar.token("token").toUtf8())}};
        HttpReply reply{307, {}, {{"location", (m_pulsar.url() + path).toUtf8()}}};
        while (reply.status == 307) {
            reply = must(HttpClient().send({QUrl(reply.headers["location"]), method}, access, {}));
        }
        return QByteArray::fromStdString(reply.body);
    }

    QString lookupPath() { return "/lookup/v2/topic/" + QString(m_topic).replace("://", "/") + "-partition-0"; }
    QString owner() { return QJsonDocument::fromJson(admin(lookupPath()))["brokerUrl"].toString(); }

    void changeOwner()
    {
        const QString before = owner();
        const QString bundle = admin(lookupPath() + "/bundle");
        for (const QJsonValue broker : QJsonDocument::fromJson(admin("/admin/v2/brokers/standalone")).array()) {
            admin("/admin/v2/namespaces/public/default/" + bundle + "/unload?destinationBroker=" + broker.toString(),
                  "PUT");
            if (owner() != before) {
                return;
            }
        }
        QFAIL("The topic kept its owner");
    }

    QList<QJsonObject> described() { return ours({"topics", "--describe", "--json", "--topic", m_topic}).jsonLines(); }

private slots:
    void theCoreWorksWhileATopicChangesItsOwner()
    {
        m_pulsar.ask("subscribe", {{"topic", m_topic}, {"name", "readers"}, {"type", "Shared"}, {"consumers", 1}});
        m_pulsar.ask("close", {{"name", "readers"}});
        RunningCli tail(m_login + QStringList{"consume", "--topic", m_topic, "--from-beginning"});
        RunningCli rates(m_login + QStringList{"rates", "--topic", m_topic});
        QStringList sent;
        QStringList owners;
        for (int round = 0; round < 3; ++round) {
            const qsizetype ratesBefore = rates.lines().size();
            const auto seenRising = [&] {
                ours({"produce", "--topic", m_topic, "--partition", "0"},
                     sent.emplaceBack(QString::number(sent.size())).toUtf8());
                return std::ranges::any_of(rates.lines().mid(ratesBefore),
                                           [](const QJsonObject& line) { return line["rate"].toDouble() > 0; });
            };
            AWAIT_WITHIN(60s, seenRising());
            AWAIT_EQUAL_WITHIN(60s, tail.lines().size(), sent.size());
            QCOMPARE(ours({"consume", "--topic", m_topic, "--exit-at-end"}).lines(), sent);
            QCOMPARE(ours({"groups", "--list"}).lines(), QStringList("readers@" + shortName(m_topic)));
            const QJsonObject first = described().at(0);
            const QJsonValue stats =
                m_pulsar.ask("stats", {{"topic", m_topic}})["partitions"][m_topic + "-partition-0"];
            QCOMPARE(first["storage_bytes"], stats["storageSize"]);
            QCOMPARE(first["backlog"].toInt(), sent.size());
            owners.append(first["owner"].toString());
            if (round < 2) {
                changeOwner();
            }
        }
        QVERIFY(owners[0] != owners[1] && owners[0] == owners[2]);
        QVERIFY(
            std::ranges::none_of(rates.lines(), [](const QJsonObject& line) { return line["rate"].toDouble() < 0; }));
        ours({"topics", "--alter", "--topic", m_topic, "--partitions", "5"});
        QCOMPARE(m_pulsar.ask("partitions", {{"topic", m_topic}}), 5);
        QCOMPARE(described().size(), 5);
    }

    void restAndWebSocketFollowATunnel()
    {
        const FarSide farSide;
        for (const QString kind : {"socks5", "ssh"}) {
            const QStringList way =
                optionsOf(farSide.route(kind, {})) +
                QStringList{"--pulsar-url", QString(m_pulsar.url()).replace("127.0.0.1", "inside.invalid"),
                            "--trusted-host", "127.0.0.1"};
            ours(way + QStringList{"produce", "--topic", m_topic}, kind.toUtf8());
            VERIFY_HAS(ours(way + QStringList{"consume", "--topic", m_topic, "--exit-at-end"}).out, kind);
        }
    }

    void oauth2GetsItsTokenFromTheIssuerAndRenewsIt()
    {
        const QByteArray token = m_pulsar.token("token").toUtf8();
        int grants = 0;
        const HttpStub<> issuer([&](const QByteArray& request) -> std::pair<int, QByteArray> {
            if (request.startsWith("GET /realm/.well-known/openid-configuration ")) {
                return {200, "{\"token_endpoint\": \"http://" + issuer.address().toUtf8() + "/token\"}"};
            }
            if (!request.endsWith("audience=urn%3Apulsar&client_id=explorer&client_secret=s3cret")) {
                return {401, "{\"error\": \"invalid_client\"}"};
            }
            ++grants;
            return {200, "{\"expires_in\": 2, \"access_token\": \"" + token + "\"}"};
        });
        const auto loginWith = [&](const QString& privateKey) {
            const QJsonObject parameters{{"issuerUrl", "http://" + issuer.address() + "/realm/"},
                                         {"audience", "urn:pulsar"},
                                         {"privateKey", privateKey}};
            return QStringList{
                "--command-config",
                scratchFile(
                    "client.conf",
                    contentOf(m_login[1]) +
                        "authPlugin=org.apache.pulsar.client.impl.auth.oauth2.AuthenticationOAuth2\nauthParams=" +
                        QJsonDocument(parameters).toJson(QJsonDocument::Compact))};
        };
        const QByteArray key = "{\"client_id\": \"explorer\", \"client_secret\": \"s3cret\"}";
        const Outcome sent = cli(loginWith("data:application/json;base64," + key.toBase64()) +
                                     QStringList{"produce", "--topic", m_topic},
                                 "x");
        QVERIFY2(sent.exitCode == 0, qPrintable(sent.err));
        grants = 0;
        RunningCli rates(loginWith("file://" + scratchFile("key.json", key)) +
                         QStringList{"rates", "--topic", m_topic});
        AWAIT(grants >= 3 && !rates.lines().isEmpty());
        const QString wrongKey = scratchFile("key.json", QByteArray(key).replace("s3cret", "hunter2"));
        VERIFY_HAS(cli(loginWith(wrongKey) + QStringList{"topics", "--list"}).err, "HTTP 401 invalid_client");
    }
};

QTEST_GUILESS_MAIN(TwoBrokersTest)
#include "two_brokers_test.moc"
