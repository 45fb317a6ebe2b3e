#include "models/net/http.h"
#include "tests/support/far_side.h"
#include "tests/support/http_stub.h"
#include "tests/support/pulsar.h"
#include "tests/support/running_cli.h"

#include <future>

using namespace topicscope;
using namespace topicscope::test;

namespace {

Reply refusalWith(int status, const QString& reason)
{
    return {status, QJsonDocument(QJsonObject{{"reason", reason}}).toJson()};
}

// The commonest answers that Pulsar 4.2 gives while a topic moves.
const Reply unloading = refusalWith(412, "Can't find owner for topic public/default/t-partition-0");
const Reply claiming = refusalWith(500, "Message: Failed to acquire ownership for namespace bundle public/default/0x0");

/// Stands before the real service and stretches a change of owner, which really lasts a fraction of a second.
struct SlowHandover {
    QString service;
    Reply refusal = unloading;
    /// Only requests whose path contains this are refused.
    QByteArray route;
    int refusalsLeft = 0;
    /// The partitions that a request for all of them still gets.
    QJsonObject partitionsLeft;
    HttpStub<> front{[this](const QByteArray& request) { return answer(request.split(' ').value(1)); }};

    [[nodiscard]] QStringList options() const { return {"--pulsar-url", "http://" + front.address()}; }

    Reply answer(const QByteArray& path)
    {
        if (refusalsLeft == 0 || !path.contains(route)) {
            return {307, service.toUtf8() + path};
        }
        // A request for all partitions succeeds, and leaves out those that have no owner.
        if (path.contains("/partitioned-")) {
            return {200, QJsonDocument(QJsonObject{{"partitions", partitionsLeft}}).toJson()};
        }
        --refusalsLeft;
        return refusal;
    }
};

} // namespace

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

    /// Waits until the topic has one.
    QString owner()
    {
        QString url;
        const bool found = comesTrue(60s, [&] {
            url = QJsonDocument::fromJson(admin(lookupPath()))["brokerUrl"].toString();
            return !url.isEmpty();
        });
        if (!found) {
            qFatal("The topic got no owner");
        }
        return url;
    }

    void changeOwner()
    {
        const QString before = owner();
        const QString bundle = admin(lookupPath() + "/bundle");
        const QJsonArray brokers = QJsonDocument::fromJson(admin("/admin/v2/brokers/standalone")).array();
        const auto movesTo = [&](const QJsonValue& broker) {
            admin("/admin/v2/namespaces/public/default/" + bundle + "/unload?destinationBroker=" + broker.toString(),
                  "PUT");
            return owner() != before;
        };
        // While clients look the topic up, Pulsar may give it back to its old owner in spite of the destination.
        AWAIT_WITHIN(60s, std::any_of(brokers.begin(), brokers.end(), movesTo));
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

    void aTailOutlastsASlowHandover()
    {
        const QString topic = m_pulsar.newTopic("tailed", 1);
        SlowHandover handover{m_pulsar.url()};
        RunningCli tail(m_login + handover.options() + QStringList{"consume", "--topic", topic, "--from-beginning"});
        m_pulsar.send(topic, numberedMessages(1));
        AWAIT_EQUAL_WITHIN(60s, tail.lines().size(), 1);
        const std::map<QByteArray, Reply> refusals{{"/entry/", claiming}, {"/internalStats", unloading}};
        for (qsizetype sent = 1; const auto& [route, refusal] : refusals) {
            handover.route = route;
            handover.refusal = refusal;
            handover.refusalsLeft = 3;
            m_pulsar.send(topic, numberedMessages(1));
            ++sent;
            AWAIT_EQUAL_WITHIN(60s, handover.refusalsLeft, 0);
            AWAIT_EQUAL_WITHIN(60s, tail.lines().size(), sent);
        }
    }

    void aReadBegunDuringAHandoverIsWhole()
    {
        const QString topic = m_pulsar.newTopic("begun", 1);
        m_pulsar.send(topic, numberedMessages(2));
        SlowHandover handover{.service = m_pulsar.url(), .route = "/internalStats"};
        Profile profile = profileOf(m_pulsar.clientConfig("token"));
        profile.bootstrapServers = handover.options().back();
        // The stub answers on this thread, so the reader needs another.
        auto reading = std::async(std::launch::async, [&] {
            QStringList values;
            const Connection connection = must(connectTo(profile, {}));
            const auto keep = [&](const RecordView& record) {
                values.append(toText(record.value.value_or("")));
                return true;
            };
            return must(connection.cluster->committedReader())->readAll({{topic, 0, 0, 2}}, keep, {}).map([&] {
                return values;
            });
        });
        handover.refusalsLeft = 3;
        AWAIT_WITHIN(60s, reading.wait_for(0s) == std::future_status::ready);
        QCOMPARE(must(reading.get()), (QStringList{"value-0", "value-1"}));
        QCOMPARE(handover.refusalsLeft, 0);
    }

    void aTopicWithNoOwnerIsNotTakenForAnUnusedOne()
    {
        const QString topic = m_pulsar.newTopic("ownerless", 2);
        m_pulsar.ask("subscribe", {{"topic", topic}, {"name", "waiting"}, {"type", "Shared"}, {"consumers", 1}});
        m_pulsar.ask("close", {{"name", "waiting"}});
        SlowHandover handover{.service = m_pulsar.url(), .route = "stats", .refusalsLeft = 2};
        const QStringList way = m_login + handover.options();
        const QStringList describe{"groups", "--describe", "--json", "--group", "waiting@" + shortName(topic)};
        QCOMPARE(cli(way + describe).jsonLines().size(), 2);
        QCOMPARE(handover.refusalsLeft, 0);

        handover.refusalsLeft = std::numeric_limits<int>::max();
        VERIFY_HAS(cli(way + describe).err, "No broker owns the topic");
        VERIFY_HAS(cli(way + QStringList{"topics", "--delete", "--topic", topic}).err, "clients could not be counted");
        QCOMPARE(m_pulsar.ask("partitions", {{"topic", topic}}), 2);

        handover.route = "internalStats";
        const QString said = cli(way + describe).err;
        VERIFY_HAS(said, "cursors could not be read");
        QVERIFY2(!said.contains("no commit"), qPrintable(said));
    }

    void nothingIsChangedOnHalfOfATopic()
    {
        const QString topic = m_pulsar.newTopic("halved", 2);
        const QString group = "waiting@" + shortName(topic);
        m_pulsar.ask("subscribe", {{"topic", topic}, {"name", "waiting"}, {"type", "Shared"}, {"consumers", 1}});
        m_pulsar.ask("close", {{"name", "waiting"}});
        const QString answering = topic + "-partition-0";
        SlowHandover handover{
            .service = m_pulsar.url(),
            .route = "stats",
            .refusalsLeft = std::numeric_limits<int>::max(),
            .partitionsLeft = {{answering, m_pulsar.ask("stats", {{"topic", topic}})["partitions"][answering]}}};
        const QStringList way = m_login + handover.options();
        VERIFY_HAS(cli(way + QStringList{"topics", "--delete", "--topic", topic}).err, "clients could not be counted");
        VERIFY_HAS(cli(way + QStringList{"groups", "--delete", "--group", group}).err,
                   "consumers could not be counted");
        QCOMPARE(ours({"groups", "--describe", "--json", "--group", group}).jsonLines().size(), 2);

        // The owner comes back only after the first attempt at a preview has given up.
        handover.refusalsLeft = 26;
        const Outcome shift =
            cli(way + QStringList{"groups", "--reset-offsets", "--all-topics", "--group", group, "--shift-by", "0"});
        QVERIFY2(shift.exitCode == 0 && !(shift.out + shift.err).contains("no commit"),
                 qPrintable(shift.out + shift.err));
        QCOMPARE(handover.refusalsLeft, 0);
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
        const HttpStub<> issuer([&](const QByteArray& request) -> Reply {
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
