#include "models/base/task.h"
#include "models/kafka/wire/client.h"
#include "models/profiles/client_config.h"
#include "models/profiles/credential_source.h"
#include "tests/support/await.h"
#include "tests/support/brokers.h"
#include "tests/support/http_stub.h"
#include "tests/support/java_scenario.h"
#include "tests/support/records.h"

#include <QDateTime>
#include <QProcess>
#include <QSslKey>

#include <future>

using namespace topicscope;
using namespace topicscope::test;

namespace {

/// Debian's MIT KDC, which the test program and its children then use in place of the machine's.
class Kdc {
public:
    Kdc()
    {
        const QString port = QString::number(freePort());
        m_process.start(SOURCE_DIR "/tests/support/kdc.sh", {folder, port});
        if (!m_process.waitForReadyRead(60'000)) {
            qFatal("The KDC did not start");
        }
        qputenv("KRB5_CONFIG", (folder + "/krb5.conf").toUtf8());
        qputenv("KRB5CCNAME", ("FILE:" + folder + "/tickets").toUtf8());
        qputenv("JAVA_TOOL_OPTIONS", ("-Djava.security.krb5.conf=" + folder + "/krb5.conf").toUtf8());
    }

    ~Kdc()
    {
        m_process.kill();
        m_process.waitForFinished();
    }

    [[nodiscard]] QStringList brokerOptions() const
    {
        const QString prefix = "listener.name.sasl_plaintext.";
        return {"--set",
                prefix + "sasl.enabled.mechanisms=SCRAM-SHA-256,GSSAPI",
                "--set",
                "sasl.kerberos.service.name=kafka",
                "--set",
                prefix + "gssapi.sasl.jaas.config=com.sun.security.auth.module.Krb5LoginModule required " +
                    "isInitiator=false useKeyTab=true storeKey=true principal=\"kafka/127.0.0.1@TOPICSCOPE.TEST\" " +
                    "keyTab=\"" + folder + "/broker.keytab\";"};
    }

    const QString folder = scratchPath("kdc");

private:
    static quint16 freePort()
    {
        QTcpServer server;
        server.listen(QHostAddress::LocalHost);
        return server.serverPort();
    }

    QProcess m_process;
};

/// Grants an unsigned token, which is what the sandbox's brokers take.
Reply grantToken(const QByteArray& request)
{
    if (!request.contains("Basic " + QByteArray("explorer:s3cret").toBase64()) ||
        !request.contains("grant_type=client_credentials")) {
        return {401, "{}"};
    }
    const auto encoded = [](const QByteArray& json) {
        return json.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
    };
    const QByteArray claims =
        "{\"sub\":\"admin\",\"exp\":" + QByteArray::number(QDateTime::currentSecsSinceEpoch() + 900) + '}';
    return {200, "{\"access_token\":\"" + encoded("{\"alg\":\"none\"}") + '.' + encoded(claims) + ".\"}"};
}

class CountingDialer : public Dialer {
public:
    [[nodiscard]] Result<Endpoint> route(const Endpoint& named) const override
    {
        ++m_counts[named.text()];
        return named;
    }

    [[nodiscard]] int count(const Endpoint& named) const { return m_counts.value(named.text()); }

private:
    mutable QMap<QString, int> m_counts;
};

std::pair<Endpoint, std::shared_ptr<kafka::wire::Connector>> wireLogin(const QString& clientConfig,
                                                                       const SharedDialer& dialer)
{
    const Profile profile = profileOf(clientConfig);
    const Access access{dialer, must(loadCredentials(profile, LoginFor::Brokers, dialer, {}))};
    return {must(parseEndpoints(profile.bootstrapServers)).front(),
            std::make_shared<kafka::wire::Connector>(access, profile.encrypted())};
}

/// Keeps asking for 8 s, and counts the connections that this took. The broker closes one whose session of 3 s has
/// ended.
Result<int> dialsOverTwoSessions(const QString& clientConfig)
{
    // The client logs in again 450 ms before the end. A machine that stands still for that long spoils the attempt.
    constexpr auto longestRound = 400ms;
    for (const auto giveUp = Clock::now() + 90s; Clock::now() < giveUp;) {
        const auto dialer = std::make_shared<CountingDialer>();
        const auto [endpoint, connector] = wireLogin(clientConfig, dialer);
        kafka::wire::Channel channel(endpoint, connector);
        for (auto asked = Clock::now(), end = asked + 8s;; QThread::msleep(20)) {
            const auto askedBefore = std::exchange(asked, Clock::now());
            const auto reply = channel.call(kafka::wire::MetadataRequest(), {});
            const bool lost = !reply || dialer->count(endpoint) > 1;
            if (lost && Clock::now() - askedBefore > longestRound) {
                break;
            }
            if (lost || Clock::now() >= end) {
                return reply.map([&](const auto&) { return dialer->count(endpoint); });
            }
        }
    }
    return fail(ErrorKind::TimedOut, "Every attempt lost its connection after a pause.");
}

const QStringList kerberosLines{"sasl.mechanism=GSSAPI", "sasl.kerberos.service.name=kafka",
                                "sasl.jaas.config=Krb5LoginModule required useTicketCache=true;"};

} // namespace

/// TLS and logins.
class SecurityTest : public QObject {
    Q_OBJECT

    Kdc m_kdc;
    Brokers m_brokers{QStringList{"--brokers", "1", "--secure"} + m_kdc.brokerOptions()};
    QString m_folder = QFileInfo(m_brokers.clientConfig("tls")).path() + '/';
    QString m_password = contentOf(m_folder + "password").trimmed();
    HttpStub<> m_tokens{grantToken};
    QString m_topic;

    /// One of the sandbox's client files, with later lines that override it.
    QString config(const QString& client, const QStringList& lines = {})
    {
        return scratchFile("client.properties", contentOf(m_brokers.clientConfig(client)) + lines.join('\n').toUtf8());
    }

    QString portOf(const QString& client)
    {
        return must(readClientConfig(m_brokers.clientConfig(client))).bootstrapServers;
    }

    QStringList oidc(const QString& secret)
    {
        return {"sasl.mechanism=OAUTHBEARER", "sasl.oauthbearer.token.endpoint.url=http://" + m_tokens.address(),
                "sasl.jaas.config=OAuthBearerLoginModule required clientId='explorer' clientSecret='" + secret + "';"};
    }

    void keytool(const QStringList& arguments) { mustRun("keytool", arguments + QStringList("-noprompt")); }

    /// librdkafka and Kafka's Java producer write, and the wire client reads.
    void verifyWritesAndReads(const QString& path)
    {
        const QString value = uniqueName("value");
        const Outcome sent = cli({"produce", "--command-config", path, "--topic", m_topic}, value.toUtf8());
        QVERIFY2(sent.exitCode == 0, qPrintable(sent.err));
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-q", "-t", m_topic}).lines().back(), value);
        const Outcome read = cli({"--command-config", path, "consume", "--topic", m_topic, "--exit-at-end"});
        VERIFY_HAS(read.out, value);
        // If the wire client could not log in, there would be a warning.
        QVERIFY2(!read.err.contains("Warning"), qPrintable(read.err));
        const Outcome java = cli({"lab", javaScenario(0), "--run", "--topic", m_topic, "--command-config", path});
        QVERIFY2(java.exitCode == 0, qPrintable(java.err));
        VERIFY_HAS(java.out, "observed equals predicted");
    }

    QString kerberos() { return config("scram-256", kerberosLines); }

private slots:
    void initTestCase()
    {
        m_topic = quickTopic(m_brokers.connect().cluster, "secured", 1);
        for (const QString type : {"JKS", "PKCS12"}) {
            keytool({"-importcert", "-file", m_folder + "ca.pem", "-keystore", m_folder + "trust." + type, "-storetype",
                     type, "-storepass", "trusted"});
        }
        keytool({"-importkeystore", "-srckeystore", m_folder + "admin.p12", "-srcstorepass", m_password, "-srcalias",
                 "1", "-destkeystore", m_folder + "admin.jks", "-deststoretype", "JKS", "-deststorepass", "for-store",
                 "-destkeypass", "for-key"});
        mustRun("openssl", {"pkey", "-in", m_folder + "admin.key", "-aes256", "-passout", "pass:locked", "-out",
                            m_folder + "locked.key"});
        mustRun("openssl", {"pkcs12", "-export", "-legacy", "-in", m_folder + "admin.pem", "-inkey",
                            m_folder + "admin.key", "-passout", "pass:retired", "-out", m_folder + "old.p12"});
        mustRun("openssl", {"req", "-x509", "-newkey", "rsa:2048", "-noenc", "-subj", "/CN=stranger", "-keyout",
                            m_folder + "stranger.key", "-out", m_folder + "stranger.pem"});
    }

    void everyWayIn_data()
    {
        QTest::addColumn<QString>("path");
        for (const char* client : {"tls", "mutual", "plain", "scram-256", "scram-512"}) {
            QTest::newRow(client) << m_brokers.clientConfig(client);
        }
        const auto joined = [&](const char* file) {
            return QString(contentOf(m_folder + file)).trimmed().replace("\n", " \\\n  ");
        };
        QTest::newRow("oidc") << config("plain", oidc("s3cret"));
        QTest::newRow("oidc in Strimzi's words")
            << config("plain", {"sasl.mechanism=OAUTHBEARER",
                                "sasl.jaas.config=OAuthBearerLoginModule required oauth.client.id='explorer' "
                                "oauth.client.secret='s3cret' oauth.token.endpoint.uri='http://" +
                                    m_tokens.address() + "';"});
        QTest::newRow("any host name") << config(
            "tls", {"bootstrap.servers=" + portOf("tls").replace("127.0.0.1", "localhost"),
                    "ssl.endpoint.identification.algorithm=none"});
        QTest::newRow("PKCS#12 trust") << config(
            "tls", {"ssl.truststore.location=" + m_folder + "trust.PKCS12", "ssl.truststore.password=trusted"});
        QTest::newRow("JKS") << config("mutual", {"ssl.truststore.location=" + m_folder + "trust.JKS",
                                                  "ssl.keystore.location=" + m_folder + "admin.jks",
                                                  "ssl.keystore.password=for-store", "ssl.key.password=for-key"});
        QTest::newRow("old PKCS#12") << config(
            "mutual", {"ssl.keystore.location=" + m_folder + "old.p12", "ssl.keystore.password=retired"});
        QTest::newRow("inline PEM") << config("tls", {"bootstrap.servers=" + portOf("mutual"),
                                                      "ssl.keystore.key=" + joined("admin.key"),
                                                      "ssl.keystore.certificate.chain=" + joined("admin.pem")});
        QTest::newRow("kcat, PEM") << scratchFile(
            "kcat.conf", QString("bootstrap.servers=%1\nsecurity.protocol=ssl\nssl.ca.location=%2ca.pem\n"
                                 "ssl.certificate.location=%2admin.pem\nssl.key.location=%2locked.key\n"
                                 "ssl.key.password=locked")
                             .arg(portOf("mutual"), m_folder)
                             .toUtf8());
    }

    void everyWayIn()
    {
        QFETCH(QString, path);
        verifyWritesAndReads(path);
    }

    void kafkasOwnToolTakesTheSameFile()
    {
        VERIFY_HAS(mustRun(LAUNCHER, {"tool", "topics", "--list", "--bootstrap-server", portOf("scram-512"),
                                      "--command-config", m_brokers.clientConfig("scram-512")})
                       .out,
                   m_topic);
    }

    void kerberosUsesAKeytabOrTheTicketCache()
    {
        const auto withKeytab = [&](const QString& principal) {
            return config("scram-256",
                          {"sasl.mechanism=GSSAPI", QString("sasl.jaas.config=Krb5LoginModule required useKeyTab=true "
                                                            "storeKey=true keyTab='%1/admin.keytab' principal='%2';")
                                                        .arg(m_kdc.folder, principal)});
        };
        VERIFY_HAS(cli({"topics", "--list", "--command-config", withKeytab("nobody")}).err,
                   "No Kerberos ticket could be obtained for nobody");
        // Java would look the address up, and ask for a ticket for kafka/localhost.
        const QByteArray options = qgetenv("JAVA_TOOL_OPTIONS");
        qputenv("JAVA_TOOL_OPTIONS",
                "-Djdk.net.hosts.file=" +
                    scratchFile("hosts", "127.0.0.1 127.0.0.1 " + QSysInfo::machineHostName().toUtf8()).toUtf8());
        verifyWritesAndReads(withKeytab("admin@TOPICSCOPE.TEST"));
        // The keytab's ticket has stayed out of the user's cache.
        VERIFY_HAS(cli({"topics", "--list", "--command-config", kerberos()}).err, "no valid Kerberos ticket");
        mustRun("kinit", {"-k", "-t", m_kdc.folder + "/admin.keytab", "admin"});
        verifyWritesAndReads(kerberos());
        qputenv("JAVA_TOOL_OPTIONS", options);
    }

    void theWireClientLogsInAgainOnTheSameConnection()
    {
        const Brokers brief(QStringList{"--brokers", "1", "--secure", "--set", "connections.max.reauth.ms=3000"} +
                            m_kdc.brokerOptions());
        std::vector<std::future<Result<int>>> sessions;
        for (const auto& [client, lines] : std::vector<std::pair<QString, QStringList>>{{"plain", {}},
                                                                                        {"scram-256", {}},
                                                                                        {"scram-512", {}},
                                                                                        {"plain", oidc("s3cret")},
                                                                                        {"scram-256", kerberosLines}}) {
            const QString path =
                scratchFile("client.properties", contentOf(brief.clientConfig(client)) + lines.join('\n').toUtf8());
            sessions.push_back(std::async(std::launch::async, dialsOverTwoSessions, path));
        }
        for (auto& session : sessions) {
            AWAIT_EQUAL_WITHIN(120s, session.wait_for(0s), std::future_status::ready);
            QCOMPARE(must(session.get()), 1);
        }
    }

    void theWireClientMakesItsOwnChecks_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<ErrorKind>("kind");
        const QString login = "sasl.jaas.config=M required username=admin password=hunter2;";
        const QString otherName = "bootstrap.servers=" + portOf("tls").replace("127.0.0.1", "localhost");
        QTest::newRow("unknown CA") << config("tls", {"ssl.truststore.location=" + m_folder + "stranger.pem"})
                                    << ErrorKind::Untrusted;
        QTest::newRow("another name") << config("tls", {otherName}) << ErrorKind::WrongHostName;
        QTest::newRow("PLAIN") << config("plain", {login}) << ErrorKind::Authentication;
        QTest::newRow("SCRAM") << config("scram-512", {login}) << ErrorKind::Authentication;
        QTest::newRow("OAUTHBEARER") << config("plain", oidc("hunter2")) << ErrorKind::Authentication;
        QTest::newRow("mechanism") << config("plain", {"sasl.mechanism=SCRAM-SHA-256"}) << ErrorKind::WrongMechanism;
    }

    void theWireClientMakesItsOwnChecks()
    {
        const QFETCH(QString, path);
        const auto [endpoint, connector] = wireLogin(path, directDialer());
        kafka::wire::Client client({endpoint}, connector);
        auto checking = std::async(std::launch::async, [&] { return client.reach({}).map([](const auto&) {}); });
        AWAIT_EQUAL_WITHIN(60s, checking.wait_for(std::chrono::seconds(0)), std::future_status::ready);
        const Result<> checked = checking.get();
        QVERIFY(!checked);
        QTEST(checked.error().kind, "kind");
        QVERIFY(!checked.error().text().contains("hunter2"));
    }

    void eachMistakeHasItsOwnMessage_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("message");
        const auto add = [&](const char* message, const char* client, const QStringList& lines) {
            QTest::newRow(message) << config(client, lines) << message;
        };
        const QString login = "sasl.jaas.config=M required username=admin password=hunter2;";
        add("does not use TLS", "tls", {"bootstrap.servers=" + m_brokers.address()});
        add("expects TLS", "tls", {"security.protocol=PLAINTEXT"});
        add("The system does not trust that CA", "scram-256",
            {"security.protocol=SSL", "bootstrap.servers=" + portOf("tls")});
        add("comes from an unknown CA", "tls", {"ssl.truststore.location=" + m_folder + "stranger.pem"});
        add("is for another host name", "tls",
            {"bootstrap.servers=" + portOf("tls").replace("127.0.0.1", "localhost")});
        add("requires a client certificate", "tls", {"bootstrap.servers=" + portOf("mutual")});
        add("refused the client certificate", "mutual",
            {"ssl.keystore.location=" + m_folder + "stranger.pem", "ssl.key.location=" + m_folder + "stranger.key"});
        add("does not belong to the client certificate", "mutual", {"ssl.key.location=" + m_folder + "stranger.key"});
        add("admin.p12 is wrong or missing", "mutual", {"ssl.keystore.password=hunter2"});
        add("keytool could not open", "mutual",
            {"ssl.keystore.location=" + m_folder + "admin.jks", "ssl.keystore.password=hunter2"});
        add("refused the user 'admin' or its password", "plain", {login});
        add("has credentials for SCRAM-SHA-512", "scram-512", {login});
        add("It offers OAUTHBEARER, PLAIN, SCRAM-SHA-512", "plain", {"sasl.mechanism=SCRAM-SHA-256"});
        add("needs a SASL login", "plain", {"security.protocol=SSL"});
        add("does not use SASL", "plain", {"bootstrap.servers=" + portOf("tls")});
        add("The token endpoint gave no token", "plain", oidc("hunter2"));
        add("Set TOPICSCOPE_SASL_PASSWORD", "plain", {"sasl.password="});
    }

    void eachMistakeHasItsOwnMessage()
    {
        QFETCH(QString, path);
        QFETCH(QString, message);
        const Outcome outcome = cli({"topics", "--list", "--command-config", path});
        VERIFY_HAS(outcome.err, message);
        QCOMPARE(outcome.exitCode, 1);
        QVERIFY(!outcome.err.contains("hunter2") && !outcome.err.contains(m_password));
    }

    void withoutKeytoolTheCommandIsGiven()
    {
        const QString path = config("tls", {"ssl.truststore.location=" + m_folder + "trust.JKS"});
        VERIFY_HAS(run("env", {"PATH=/nonexistent", cliProgram, "topics", "--list", "--command-config", path}).err,
                   "keytool -importkeystore -srckeystore '" + m_folder + "trust.JKS'");
    }

    void aSecretComesFromTheEnvironmentAndStaysOutOfTheLog()
    {
        const Outcome outcome =
            run("env", {"TOPICSCOPE_SASL_PASSWORD=" + m_password, "QT_LOGGING_RULES=topicscope.*=true", cliProgram,
                        "topics", "--list", "--command-config", config("plain", {"sasl.password="})});
        VERIFY_HAS(outcome.out, m_topic);
        QVERIFY(!outcome.err.contains(m_password));
    }

    void theJavaProducersSecretIsInNoArgumentOrVariable()
    {
        QProcess lab;
        lab.start("env", {"TOPICSCOPE_SASL_PASSWORD=" + m_password, cliProgram, "lab", javaScenario(3), "--run",
                          "--command-config", config("plain", {"sasl.password="})});
        QVERIFY(lab.waitForStarted());
        const auto findChild = [&] {
            return run("pgrep", {"-P", QString::number(lab.processId()), "-f", "ProducerHost [0-9]+$"}).out.trimmed();
        };
        AWAIT_WITHIN(60s, !findChild().isEmpty());
        const QString child = findChild();
        const QString seen = mustRun("strings", {"/proc/" + child + "/cmdline", "/proc/" + child + "/environ"}).out;
        VERIFY_HAS(seen, "ProducerHost");
        QVERIFY(!seen.contains(m_password));
        QVERIFY(lab.waitForFinished(60'000));
        QCOMPARE(lab.exitCode(), 0);
    }

    void theRegistryHasItsOwnTlsAndLogin()
    {
        HttpStub<QSslServer> registry([](const QByteArray& request) {
            return std::pair(request.contains(QByteArray("reader:a:b").toBase64()) ? 200 : 401, QByteArray("[]"));
        });
        QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
        tls.setLocalCertificate(QSslCertificate(contentOf(m_folder + "broker.pem")));
        tls.setPrivateKey(QSslKey(contentOf(m_folder + "broker.key"), QSsl::Rsa));
        tls.setPeerVerifyMode(QSslSocket::VerifyNone);
        registry.setSslConfiguration(tls);
        QStringList lines{"schema.registry.url=https://" + registry.address()};
        const auto warnings = [&] { return cli({"topics", "--list", "--command-config", config("plain", lines)}).err; };
        VERIFY_HAS(warnings(), "The schema registry cannot be reached. The certificate of " + registry.address() +
                                   " is not trusted.");
        lines << "schema.registry.ssl.truststore.location=" + m_folder + "ca.pem";
        VERIFY_HAS(warnings(), "refuses access");
        lines << "basic.auth.credentials.source=USER_INFO" << "basic.auth.user.info=reader:a:b";
        QCOMPARE(warnings(), "");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_GUILESS_MAIN(SecurityTest)
#include "security_test.moc"
