#include "models/net/token_source.h"
#include "models/profiles/keychain.h"
#include "models/profiles/profile_store.h"
#include "tests/support/far_side.h"
#include "tests/support/java_scenario.h"
#include "tests/support/records.h"
#include "tests/support/running_cli.h"
#include "tests/support/stand_ins.h"

#include <QScopeGuard>

#include <csignal>

using namespace topicscope;
using namespace topicscope::test;

namespace {

/// Starts a broker whose OAUTHBEARER logins CloudTokenValidator checks, and whose sessions end with their tokens.
std::unique_ptr<Brokers> startCheckingBroker()
{
    const QString classes = scratchPath("validator");
    mustRun(LAUNCHER, {"tool", "java", "com.sun.tools.javac.Main", "-proc:none", "-d", classes,
                       QString(SOURCE_DIR) + "/tests/support/CloudTokenValidator.java"});
    const QByteArray options = qgetenv("TOPICSCOPE_SANDBOX_JAVA_OPTIONS");
    qputenv("TOPICSCOPE_SANDBOX_JAVA_OPTIONS",
            options + " -cp " + (mustRun(LAUNCHER, {"jars"}).out.trimmed() + "/*:" + classes).toUtf8());
    auto broker = std::make_unique<Brokers>(
        QStringList{"--brokers", "1", "--secure", "--set", "connections.max.reauth.ms=600000", "--set",
                    "listener.name.sasl_ssl.oauthbearer.sasl.server.callback.handler.class=CloudTokenValidator"});
    qputenv("TOPICSCOPE_SANDBOX_JAVA_OPTIONS", options);
    return broker;
}

/// Prints keys that last that many seconds. CloudTokenValidator explains their form.
QByteArray awsScript(int seconds, const QByteArray& secretPrefix = "secret-")
{
    return "end=$(($(date +%s) + " + QByteArray::number(seconds) + "))\n" +
           "printf '{\"AccessKeyId\": \"KEY%s\", \"SecretAccessKey\": \"" + secretPrefix +
           "KEY%s\", \"SessionToken\": \"a/b+c=\", \"Expiration\": \"%s\"}' $end $end $(date -u -d @$end +%FT%TZ)";
}

QByteArray unsignedToken()
{
    return base64Url("{\"alg\":\"none\"}") + '.' +
           base64Url("{\"sub\":\"admin\",\"exp\":" + QByteArray::number(QDateTime::currentSecsSinceEpoch() + 900) +
                     '}') +
           '.';
}

const QStringList mskLines{"sasl.mechanism=AWS_MSK_IAM", "aws.region=eu-west-1"};

} // namespace

/// The clouds' logins with stand-ins for their programs, and the desktop's keychain.
class LoginsTest : public QObject {
    Q_OBJECT

    StandIns m_programs;
    std::unique_ptr<Brokers> m_brokers = startCheckingBroker();

    QStringList loggingIn(const QStringList& lines)
    {
        const QByteArray file = contentOf(m_brokers->clientConfig("plain")) + "sasl.mechanism=OAUTHBEARER\n";
        return {"--command-config", scratchFile("client.properties", file + lines.join('\n').toUtf8())};
    }

    QString brokerLog() { return contentOf(m_brokers->dataFolder(1) + "/../log"); }

private slots:
    void eachSourceLogsBothClientsIn_data()
    {
        m_programs.put("aws", awsScript(900));
        m_programs.put(
            "gcloud",
            "echo '{\"configuration\": {\"properties\": {\"core\": {\"account\": \"ops@example.com\"}}}, "
            "\"credential\": {\"access_token\": \"ya29.stand-in\", \"token_expiry\": \"2100-01-01T00:00:00Z\"}}'");
        m_programs.put("az", "echo '{\"accessToken\": \"" + unsignedToken() + "\"}'");
        QTest::addColumn<QStringList>("lines");
        QTest::newRow("aws") << mskLines;
        QTest::newRow("gcloud") << QStringList{tokenSourceKey + "=gcloud"};
        QTest::newRow("az") << QStringList{tokenSourceKey + "=az"};
        QTest::newRow("file") << QStringList{"sasl.oauthbearer.token.endpoint.url=file://" +
                                             scratchFile("token", unsignedToken())};
    }

    void eachSourceLogsBothClientsIn()
    {
        const QFETCH(QStringList, lines);
        const QString topic = quickTopic(m_brokers->connect().cluster, "cloud", 1);
        const Outcome sent = cli(loggingIn(lines) + QStringList{"produce", "--topic", topic}, "hello");
        QVERIFY2(sent.exitCode == 0, qPrintable(sent.err));
        QCOMPARE(m_brokers->kcat({"-C", "-e", "-q", "-t", topic}).out, "hello\n");
        const Outcome read = cli(loggingIn(lines) + QStringList{"consume", "--topic", topic, "--exit-at-end"});
        QCOMPARE(read.out, "hello\n");
        QVERIFY2(!read.err.contains("Warning"), qPrintable(read.err));
    }

    void aProgramRunsOnceForAllConnections()
    {
        QCOMPARE(m_programs.calls("az"),
                 QStringList(2, "account get-access-token --resource https://127.0.0.1 --output json"));
    }

    void everyClientOutlivesItsFirstToken()
    {
        constexpr int seconds = 12;
        m_programs.put("aws", awsScript(8));
        const QString topic = quickTopic(m_brokers->connect().cluster, "renewed", 1);
        const QString other = quickTopic(m_brokers->connect().cluster, "java", 1);
        RunningCli tail(loggingIn(mskLines) + QStringList{"consume", "--topic", topic, "--from-beginning"});
        QProcess java;
        java.start(cliProgram,
                   loggingIn(mskLines) + QStringList{"lab", javaScenario(seconds), "--run", "--topic", other});
        const Outcome sent = cli(loggingIn(mskLines) + QStringList{"produce", "--topic", topic, "--rate", "10"},
                                 QByteArray("record\n").repeated(10 * seconds));
        QVERIFY2(sent.exitCode == 0, qPrintable(sent.err));
        AWAIT_EQUAL(tail.lines().size(), 10 * seconds);
        QVERIFY(java.state() == QProcess::NotRunning || java.waitForFinished(120'000));
        QVERIFY2(java.exitCode() == 0, java.readAllStandardError().constData());
        QCOMPARE(m_brokers->kcat({"-C", "-e", "-q", "-t", other}).lines().size(), 10 * seconds + 1);
        QVERIFY(m_programs.calls("aws").size() >= 6);
    }

    void aWrongSignatureIsRefusedAndTriedOnce()
    {
        m_programs.put("aws", awsScript(900, "hunter2"));
        const qsizetype refusals = brokerLog().count("TOKEN REFUSED");
        const Outcome outcome = cli(loggingIn(mskLines) + QStringList{"topics", "--list"});
        VERIFY_HAS(outcome.err, "The broker refused the token.");
        VERIFY_HAS(outcome.err, "your AWS keys for eu-west-1");
        QVERIFY(!outcome.err.contains("hunter2"));
        QCOMPARE(brokerLog().count("TOKEN REFUSED"), refusals + 1);
    }

    void aSecretGoesThroughARealKeychain()
    {
        const QString home = scratchPath("keyring");
        QDir().mkpath(home);
        QFile::setPermissions(home, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        for (const char* variable : {"XDG_DATA_HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"}) {
            qputenv(variable, home.toUtf8());
        }
        // Without a folder of services, the bus starts nothing by itself.
        const QString busConfig =
            scratchFile("bus.conf", "<busconfig><listen>unix:dir=" + home.toUtf8() +
                                        "</listen><policy context='default'><allow send_destination='*'/><allow "
                                        "receive_sender='*'/><allow own='*'/></policy></busconfig>");
        QProcess bus;
        QProcess keyring;
        const auto end = qScopeGuard([&] {
            // GLib, under the keychain library, raises this when its bus goes away.
            std::signal(SIGTERM, SIG_IGN);
            for (QProcess* daemon : {&keyring, &bus}) {
                daemon->kill();
                daemon->waitForFinished();
            }
        });
        bus.start("setpriv", {"--pdeathsig", "KILL", "dbus-daemon", "--config-file", busConfig, "--print-address"});
        QVERIFY(bus.waitForReadyRead());
        qputenv("DBUS_SESSION_BUS_ADDRESS", bus.readLine().trimmed());
        keyring.start("gnome-keyring-daemon", {"--foreground", "--unlock", "--components=secrets"});
        keyring.write("login password");
        keyring.closeWriteChannel();
        AWAIT(run("secret-tool", {"store", "--label=probe", "probe", "1"}, "x").exitCode == 0);

        const Profile profile = profileOf(m_brokers->clientConfig("scram-512"));
        const QString password = profile.settings["sasl.password"];
        VERIFY_OK(ProfileStore().save(profile));
        const QStringList listing{"topics", "--list", "--profile", profile.name};
        VERIFY_HAS(cli(listing).err, "The secret sasl.password is missing.");
        std::optional<Result<>> written;
        const auto write = [&](const Settings& secrets) {
            written.reset();
            Keychain::system()->write(profile.name, secrets, this, [&](const Result<>& result) { written = result; });
            AWAIT(written.has_value());
            VERIFY_OK(*written);
        };
        write(secretsOf(profile.settings));
        VERIFY_HAS(run("secret-tool", {"lookup", "server", "Topicscope", "user", profile.name}).out, password);
        const Outcome listed = cli(listing);
        QVERIFY2(listed.exitCode == 0, qPrintable(listed.err));
        QCOMPARE(run("grep", {"-rlF", "-f", scratchFile("pattern", password.toUtf8()), home}).exitCode, 1);
        write({});
        VERIFY_HAS(cli(listing).err, "The secret sasl.password is missing.");
    }
};

QTEST_GUILESS_MAIN(LoginsTest)
#include "logins_test.moc"
