#include "models/admin/topic_plans.h"
#include "models/messages/sending.h"
#include "tests/support/acl_changes.h"
#include "tests/support/closed_port.h"
#include "tests/support/http_stub.h"
#include "tests/support/mapping_dialer.h"
#include "tests/support/pulsar.h"
#include "tests/support/running_cli.h"

#include <QDir>
#include <QSslKey>
#include <QSslServer>
#include <QTest>

#include <csignal>

using namespace topicscope;
using namespace topicscope::test;

namespace {

QByteArray pathIn(const QByteArray& request)
{
    return request.split(' ').value(1);
}

} // namespace

/// Logins, redirects, and brokers that are set up otherwise.
class PulsarAccessTest : public QObject {
    Q_OBJECT

    Pulsar m_pulsar{{"--secure"}};
    QDir m_files = QFileInfo(m_pulsar.clientConfig("token")).dir();
    QString m_topic = m_pulsar.newTopic("secured", 2);

    Outcome as(const QString& client, const QStringList& arguments, const QByteArray& input = {})
    {
        return cli(arguments + QStringList{"--command-config", m_pulsar.clientConfig(client)}, input);
    }

    QSslConfiguration brokerTls()
    {
        QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
        tls.setLocalCertificate(QSslCertificate(contentOf(m_files.filePath("broker.pem"))));
        tls.setPrivateKey(
            QSslKey(contentOf(m_files.filePath("broker.key")), tls.localCertificate().publicKey().algorithm()));
        tls.setPeerVerifyMode(QSslSocket::VerifyNone);
        return tls;
    }

private slots:
    void aTokenAndACertificateBothReachRestAndWebSocket()
    {
        for (const char* client : {"token", "mutual"}) {
            const Outcome sent = as(client, {"produce", "--topic", m_topic}, QByteArray(client));
            QVERIFY2(sent.exitCode == 0, qPrintable(sent.err));
            VERIFY_HAS(as(client, {"consume", "--topic", m_topic, "--exit-at-end"}).out, client);
        }
    }

    void eachMistakeHasItsOwnMessage()
    {
        const Profile good = profileOf(m_pulsar.clientConfig("token"));
        const auto failure = [&](const std::function<void(Profile&)>& spoil) {
            Profile profile = good;
            spoil(profile);
            const auto connection = connectTo(profile, {});
            return connection ? "It connected." : connection.error().text();
        };
        VERIFY_HAS(failure([](Profile& each) { each.settings["pulsar.token"].chop(3); }), "did not accept the login");
        VERIFY_HAS(failure([](Profile& each) {
                       each.settings["pulsar.authentication"] = "none";
                       each.settings.remove("pulsar.token");
                   }),
                   "requires a login");
        VERIFY_HAS(failure([](Profile& each) { each.settings.remove("ssl.ca.location"); }), "CA");
        VERIFY_HAS(failure([](Profile& each) { each.bootstrapServers.replace("https", "http"); }), "expects TLS");
        VERIFY_HAS(failure([this](Profile& each) {
                       each.bootstrapServers = QString(m_pulsar.url()).replace("http", "https");
                   }),
                   "begin the URL with http://");
        VERIFY_HAS(failure([](Profile& each) { each.bootstrapServers.replace("https", "pulsar"); }), "binary protocol");
    }

    void aRoleThatMayNotListTenantsTypesItsNamespace()
    {
        m_pulsar.newLimitedNamespace("team/own");
        const QString topic = m_pulsar.newTopic("theirs", 2, "team/own");
        m_pulsar.send(topic, numberedMessages(50));
        VERIFY_HAS(as("limited", {"topics", "--list"}).err, "Type the namespaces");
        const QStringList scope{"--namespace", "team/own", "--topic", topic.section('/', -1)};
        QCOMPARE(as("limited", {"topics", "--list", "--exclude-internal", "--namespace", "team/own"}).lines(),
                 QStringList(topic));
        const Outcome read = as("limited", QStringList{"consume", "--exit-at-end"} + scope);
        QVERIFY2(read.lines().size() == 50, qPrintable(read.err));
        VERIFY_HAS(as("limited", QStringList{"produce"} + scope, "x").err, "permission to produce");
        VERIFY_HAS(as("limited", QStringList{"topics", "--delete"} + scope).err, "admin role for the topic's tenant");
    }

    void aRefusedPolicyOrUnloadNamesTheMissingPermission()
    {
        const Profile limited = m_pulsar.newLimitedNamespace("shop/own");
        const QString topic = m_pulsar.newTopic("governed", 1, "shop/own");
        for (const auto& [type, name] : {std::pair<QString, QString>{"namespaces", "shop/own"}, {"topics", topic}}) {
            const Outcome outcome = as("limited", {"configs", "--alter", "--namespace", "shop/own", "--entity-type",
                                                   type, "--entity-name", name, "--add-config", "messageTTL=1h"});
            QCOMPARE(outcome.exitCode, 1);
            VERIFY_HAS(outcome.out + outcome.err, "a tenant admin role");
        }
        const GatedCluster cluster = must(connectTo(limited, {})).cluster;
        const Result<> unloaded = applied(cluster, planUnloading(cluster, {topic}));
        QVERIFY(!unloaded);
        VERIFY_HAS(unloaded.error().text(), "superuser");
    }

    void credentialsFollowARedirectOnlyToATrustedHost()
    {
        QByteArray seen;
        const HttpStub<> stranger([&](const QByteArray& request) {
            seen += request;
            return Reply(307, m_pulsar.url().toUtf8() + pathIn(request));
        });
        const HttpStub<> front([&](const QByteArray& request) {
            return Reply(307, "http://localhost:" + QByteArray::number(stranger.serverPort()) + pathIn(request));
        });
        const QStringList list{"topics", "--list", "--pulsar-url", "http://" + front.address()};
        qputenv("TOPICSCOPE_PULSAR_TOKEN", m_pulsar.token("token").toUtf8());
        const auto forget = qScopeGuard([] { qunsetenv("TOPICSCOPE_PULSAR_TOKEN"); });
        VERIFY_HAS(cli(list).err,
                   "redirected to localhost. That host is not trusted, so it was not sent the credentials");
        QVERIFY(!seen.isEmpty() && !seen.toLower().contains("authorization"));
        VERIFY_HAS(cli(list + QStringList{"--trusted-host", "local*"}).out, m_topic);
        VERIFY_HAS(seen, "Bearer");
    }

    void aRedirectToAStrangerIsNamedWhereOffsetsAreRead()
    {
        const HttpStub<> stranger([](const QByteArray&) { return Reply(401, "{}"); });
        const HttpStub<> front([&](const QByteArray& request) {
            const QByteArray path = pathIn(request);
            const bool forOwner = path.toLower().contains("stats");
            return Reply(307, (forOwner ? "http://localhost:" + QByteArray::number(stranger.serverPort())
                                        : m_pulsar.url().toUtf8()) +
                                  path);
        });
        qputenv("TOPICSCOPE_PULSAR_TOKEN", m_pulsar.token("token").toUtf8());
        const auto forget = qScopeGuard([] { qunsetenv("TOPICSCOPE_PULSAR_TOKEN"); });
        for (const QStringList& command : QList<QStringList>{{"consume", "--exit-at-end"},
                                                             {"diagnose"},
                                                             {"rates", "--samples", "1", "--interval-ms", "3000"},
                                                             {"topics", "--describe"}}) {
            const Outcome outcome =
                cli(command + QStringList{"--topic", m_topic, "--pulsar-url", "http://" + front.address()});
            VERIFY_HAS(outcome.err,
                       "redirected to localhost. That host is not trusted, so it was not sent the credentials");
            VERIFY_HAS(outcome.err, "--trusted-host");
            QVERIFY(!outcome.err.contains("does not answer"));
        }
    }

    void oneInterruptDuringADeletionIsLoggedAsUnknown()
    {
        QProcess deletion;
        std::optional<Activity> loggedBefore;
        // The service takes the deletion and never answers it, while the program is interrupted.
        const HttpStub<> front([&](const QByteArray& request) {
            if (request.startsWith("DELETE")) {
                loggedBefore = must(ActivityLog().newest()).front();
                kill(static_cast<pid_t>(deletion.processId()), SIGINT);
                deletion.waitForFinished();
            }
            return Reply(307, m_pulsar.url().toUtf8() + pathIn(request));
        });
        qputenv("TOPICSCOPE_PULSAR_TOKEN", m_pulsar.token("token").toUtf8());
        const auto forget = qScopeGuard([] { qunsetenv("TOPICSCOPE_PULSAR_TOKEN"); });
        QCOMPARE(as("token", {"topics", "--create", "--topic", "interrupted"}).exitCode, 0);
        deletion.start(cliProgram,
                       {"topics", "--delete", "--topic", "interrupted", "--pulsar-url", "http://" + front.address()});
        AWAIT_WITHIN(60s, loggedBefore.has_value());
        QCOMPARE(loggedBefore->action, "Delete topic persistent://public/default/interrupted");
        QCOMPARE(deletion.exitCode(), 1);
        VERIFY_HAS(deletion.readAllStandardError(), "Outcome unknown");
        const Activity logged = must(ActivityLog().newest()).front();
        QVERIFY(logged.finished && logged.id == loggedBefore->id);
        QCOMPARE(logged.outcome, ChangeOutcome::Unknown);
    }

    void aDeletionThatReachedNoBrokerIsLoggedAsFailed_data()
    {
        QTest::addColumn<QByteArray>("diverted");
        QTest::addColumn<bool>("toUnknownCertificate");
        QTest::addColumn<QString>("cause");
        QTest::newRow("the owner is down") << QByteArray("DELETE ") << false << "connect through a Pulsar proxy";
        QTest::newRow("the owner is not trusted") << QByteArray("DELETE ") << true << "is not trusted";
        QTest::newRow("the clients are unknown") << QByteArray("stats?") << false << "clients could not be counted";
    }

    void aDeletionThatReachedNoBrokerIsLoggedAsFailed()
    {
        const QFETCH(QByteArray, diverted);
        const QFETCH(bool, toUnknownCertificate);
        const QFETCH(QString, cause);
        const ClosedPort closed;
        HttpStub<QSslServer> secure([](const QByteArray&) { return Reply(200, "{}"); });
        secure.setSslConfiguration(brokerTls());
        const QString deadEnd = toUnknownCertificate ? "https://" + secure.address() : "http://" + closed.address();
        const HttpStub<> front([&](const QByteArray& request) {
            return Reply(307, (request.contains(diverted) ? deadEnd : m_pulsar.url()).toUtf8() + pathIn(request));
        });
        qputenv("TOPICSCOPE_PULSAR_TOKEN", m_pulsar.token("token").toUtf8());
        const auto forget = qScopeGuard([] { qunsetenv("TOPICSCOPE_PULSAR_TOKEN"); });
        const QString topic = m_pulsar.newTopic("kept", 1);
        VERIFY_HAS(cli({"topics", "--delete", "--topic", topic, "--pulsar-url", "http://" + front.address()}).err,
                   cause);
        QCOMPARE(must(ActivityLog().newest()).front().outcome, ChangeOutcome::Failed);
        VERIFY_HAS(as("token", {"topics", "--list"}).out, topic);
    }

    void aStrangerThatHangsUpWasNotGivenTheClientCertificate()
    {
        const ClosedPort closed;
        HttpStub<QSslServer> front([&](const QByteArray& request) {
            return Reply(307, "https://localhost:" + closed.address().section(':', 1).toUtf8() + pathIn(request));
        });
        front.setSslConfiguration(brokerTls());
        const QString said = as("mutual", {"topics", "--list", "--pulsar-url", "https://" + front.address()}).err;
        VERIFY_HAS(said, "--trusted-host");
    }

    void httpsAndSecureWebSocketsFollowTheDialer()
    {
        Profile profile = profileOf(m_pulsar.clientConfig("mutual"));
        QUrl url(profile.bootstrapServers);
        const QString real = url.authority();
        const ClosedPort named;
        url.setPort(named.address().section(':', 1).toInt());
        profile.bootstrapServers = url.toString();
        const auto dialer = std::make_shared<MappingDialer>(QMap<QString, QString>{{url.authority(), real}});
        const GatedCluster cluster = must(connectTo(profile, {}, {dialer})).cluster;
        const QString topic = cluster->fullName("routed");
        must(createTopic(cluster, {topic, 1}, {}));
        QCOMPARE(must(sendOne(cluster, topic, {.value = "routed"}, 0, {})).delivered, 1);
    }

    void redirectsHaveACapAndNeverLeaveHttps()
    {
        int requests = 0;
        const HttpStub<> loop([&](const QByteArray& request) {
            ++requests;
            return Reply(307, pathIn(request));
        });
        VERIFY_HAS(cli({"topics", "--list", "--pulsar-url", "http://" + loop.address()}).err,
                   "redirected more than 8 times");
        QCOMPARE(std::exchange(requests, 0), 9);

        HttpStub<QSslServer> secure([&](const QByteArray& request) {
            return Reply(307, "http://" + loop.address().toUtf8() + pathIn(request));
        });
        secure.setSslConfiguration(brokerTls());
        VERIFY_HAS(as("token", {"topics", "--list", "--pulsar-url", "https://" + secure.address()}).err,
                   "which is not HTTPS");
        QCOMPARE(requests, 0);
    }

    void aPartitionMissingFromAReplyIsAGap()
    {
        int sweeps = 0;
        bool missing = false;
        const HttpStub<> broker([&](const QByteArray& request) {
            const QByteArray path = pathIn(request).split('?').front();
            if (path.endsWith("/partitioned-stats")) {
                const QString each =
                    QString("\"persistent://a/b/t-partition-%2\":{\"msgInCounter\":%1,\"bytesInCounter\":%1}")
                        .arg(++sweeps * 10);
                return Reply(200,
                             (R"({"partitions":{)" + each.arg(0) + (missing ? "" : ',' + each.arg(1)) + "}}").toUtf8());
            }
            const char* body = "[]";
            if (path.endsWith("/partitions")) {
                body = R"({"partitions":2})";
            } else if (path.endsWith("v2/persistent/a/b/partitioned")) {
                body = "[\"persistent://a/b/t\"]";
            }
            return Reply(200, body);
        });
        RunningCli rates({"rates", "--pulsar-url", "http://" + broker.address(), "--namespace", "a/b"});
        const auto newest = [&](int partition) {
            return rates.lines().value(rates.lines().size() / 2 * 2 - 2 + partition);
        };
        AWAIT(newest(0)["records"] == 10 && newest(1)["records"] == 10);
        missing = true;
        AWAIT(newest(0)["records"] == 10 && newest(1)["records"].isNull() && newest(1)["rate"].isNull() &&
              newest(1)["bytes_rate"].isNull());
        missing = false;
        AWAIT(newest(1)["records"] == 10);
    }

    void withoutWebSocketRestStillReads()
    {
        // The second setting is for the last line, which then needs no broker of its own.
        Pulsar plain(
            {"--set", "webSocketServiceEnabled=false", "--set", "subscriptionKeySharedUseConsistentHashing=false"});
        const QString topic = plain.newTopic("rest", 2);
        plain.send(topic, numberedMessages(60));
        plain.send(topic, numberedMessages(60), {{"batch", 7}});
        const Outcome read = plain.cli({"consume", "--topic", topic, "--exit-at-end"});
        QVERIFY2(read.exitCode == 0 && read.lines().size() == 120, qPrintable(read.err));
        VERIFY_HAS(read.err, "webSocketServiceEnabled=true");
        VERIFY_HAS(plain.cli({"produce", "--topic", topic}, "x").err, "webSocketServiceEnabled=true");
        QCOMPARE(plain.mispredicted("Key_Shared", "pulsar-key-shared-split", 5).mid(0, 5), QStringList());
    }
};

QTEST_GUILESS_MAIN(PulsarAccessTest)
#include "access_test.moc"
