#include "models/profiles/client_config.h"
#include "tests/support/closed_port.h"
#include "tests/support/far_side.h"
#include "tests/support/java_scenario.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"
#include "tests/support/running_cli.h"

using namespace topicscope;
using namespace topicscope::test;

/// The command line, on brokers whose advertised ports are closed.
class RoutesTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{hiddenBrokerOptions + QStringList{"--brokers", "2"}};
    FarSide m_farSide;
    QStringList m_advertised = advertisedAddresses(m_brokers, "SASL_SSL");
    QStringList m_login{"--command-config", m_brokers.clientConfig("scram-512")};
    QString m_topic = m_brokers.newTopic("routed", {"--replica-assignment", "1,2"});

    Outcome list(const QStringList& options) { return cli(m_login + options + QStringList{"topics", "--list"}); }
    QString real(int broker) { return QString(m_advertised[broker - 1]).replace("localhost", "127.0.0.2"); }
    QStringList mapping(int broker, const QString& target)
    {
        return {"--address-map", m_advertised[broker - 1] + '=' + target};
    }

private slots:
    void theAdvertisedPortsAreClosed() { VERIFY_HAS(list({}).err, m_advertised[0] + " refused the connection"); }

    void everyClientFollowsTheRoute_data() { addRouteRows(); }

    void everyClientFollowsTheRoute()
    {
        const QFETCH(QString, kind);
        const RegistryStub registry;
        const QString registryAddress = registry.server.address().replace("127.0.0.1", "inside.invalid");
        const QStringList way = m_login + optionsOf(m_farSide.route(kind, m_advertised + QStringList(registryAddress)));
        const QString topic = m_brokers.newTopic(kind, {"--replica-assignment", "1,2"});
        const int loginsBefore = m_farSide.sshLogins();
        // Large enough to fill every buffer on the way.
        const QByteArray records = (QByteArray(1000, 'x') + '\n').repeated(5000);
        const Outcome sent = cli(way + QStringList{"produce", "--topic", topic, "--partition", "1"}, records);
        QVERIFY2(sent.exitCode == 0, qPrintable(sent.err));
        QCOMPARE(m_farSide.sshLogins() - loginsBefore, kind == "ssh" ? 1 : 0);
        QVERIFY(m_brokers.kcat({"-C", "-e", "-q", "-t", topic}).out == records);

        const Outcome read = cli(way + QStringList{"consume", "--topic", topic, "--exit-at-end", "--schema-registry",
                                                   "http://" + registryAddress});
        QVERIFY(read.out == records);
        QVERIFY(!registry.requests.isEmpty());

        const QString single = m_brokers.newTopic("java", {"--replica-assignment", "2"});
        const Outcome java = cli(way + QStringList{"lab", javaScenario(0), "--run", "--topic", single});
        QVERIFY2(java.out.contains("observed equals predicted"), qPrintable(java.err));
        QCOMPARE(m_farSide.sshClients(), QStringList());
    }

    void tlsVerifiesTheAdvertisedNameAndNotTheTarget()
    {
        // The certificate has the name localhost, and neither of the other two.
        QCOMPARE(list(mapping(1, real(1)) + mapping(2, real(2)) + QStringList{"--bootstrap-server", real(1)}).exitCode,
                 0);
        VERIFY_HAS(list({"--bootstrap-server", "other.invalid:1", "--address-map", "other.invalid:1=" + real(1)}).err,
                   "other.invalid:1 is for another host name");
    }

    void anUnreachableAddressOffersTheMap()
    {
        const QString server = QString(advertisedAddresses(m_brokers, "OPEN")[1]).replace("localhost", "127.0.0.2");
        const QStringList open = advertisedAddresses(m_brokers, "OPEN");
        const Outcome outcome = cli({"topics", "--list", "--bootstrap-server", server});
        QCOMPARE(outcome.exitCode, 1);
        VERIFY_HAS(outcome.err,
                   QString("--address-map %1=localhost:19092 --address-map %2=%3").arg(open[0], open[1], server));
        const Outcome partly = list(mapping(1, real(1)));
        QCOMPARE(partly.exitCode, 0);
        VERIFY_HAS(list({"--bootstrap-server", real(1)}).err, mapping(1, real(1)).join(' '));
        VERIFY_HAS(partly.err, "--address-map " + m_advertised[1] + "=localhost:19092");
    }

    void aMappedPortMustBeThatBroker()
    {
        VERIFY_HAS(list(mapping(1, real(2)) + mapping(2, real(1))).err,
                   QString("sends broker 1 (%1) to %2, but that is broker 2").arg(m_advertised[0], real(2)));
        VERIFY_HAS(list(mapping(1, real(1)) + mapping(2, real(1))).err, "but that is broker 1");
        const ClosedPort closed;
        VERIFY_HAS(list(mapping(1, closed.address())).err, "port-forward");
        VERIFY_HAS(list(mapping(1, real(1)) + mapping(2, closed.address())).err,
                   "(at " + closed.address() + ") cannot be reached");

        const Brokers other({"--brokers", "1"});
        const QStringList open = advertisedAddresses(m_brokers, "OPEN");
        const Outcome mixed = cli(QStringList{"topics", "--list", "--bootstrap-server", open[0], "--address-map",
                                              open[1] + '=' + other.address()} +
                                  optionsOf(m_farSide.route("map", {open[0]})));
        VERIFY_HAS(mixed.err, "a broker of another cluster");
        QCOMPARE(mixed.exitCode, 1);
    }

    void eachFaultOfATunnelIsNamed()
    {
        const ClosedPort closed;
        const QString farClosed = closed.address();
        VERIFY_HAS(list({"--socks5", closed.address()}).err,
                   "The SOCKS5 proxy " + closed.address() + " cannot be used");
        VERIFY_HAS(list(optionsOf(m_farSide.route("socks5", {})) + QStringList{"--bootstrap-server", farClosed}).err,
                   farClosed + " cannot be reached through the SOCKS5 proxy");
        VERIFY_HAS(list({"--ssh", "bastion", "--bootstrap-server", farClosed}).err,
                   "connect failed: Connection refused");
        VERIFY_HAS(list({"--ssh", "keyless"}).err, "Permission denied (publickey)");
        VERIFY_HAS(list({"--ssh", "stranger"}).err, "Host key verification failed");
        VERIFY_HAS(
            run("env", QStringList{"PATH=/nonexistent", cliProgram, "topics", "--list", "--ssh", "bastion"} + m_login)
                .err,
            "the program ssh, which was not found");
        for (const QStringList& wrong : {QStringList{"--ssh=-oProxyCommand=x"},
                                         {"--ssh", "a", "--socks5", "b:1"},
                                         {"--address-map", "a:1"},
                                         {"--ssh", ""}}) {
            QCOMPARE(list(wrong).exitCode, 2);
        }
    }

    void aFileAloneOpensNoTunnel()
    {
        Profile profile = profileOf(m_login[1]);
        profile.route.ssh = "bastion";
        const int loginsBefore = m_farSide.sshLogins();
        const Outcome outcome = cli(
            {"topics", "--list", "--command-config", scratchFile("exported.properties", exportClientConfig(profile))});
        VERIFY_HAS(outcome.err, "To use it, add --ssh bastion");
        QCOMPARE(m_farSide.sshLogins(), loginsBefore);
    }

    void aTailOutlastsADropAndNoSshOutlivesAKill()
    {
        const QDir temporary(scratchPath("tmp"));
        temporary.mkpath(".");
        qputenv("TMPDIR", temporary.path().toUtf8());
        RunningCli tail(m_login + QStringList{"--ssh", "jumped", "consume", "--topic", m_topic, "--from-beginning"});
        m_brokers.send(m_topic, 0, 1);
        AWAIT_EQUAL(tail.lines().size(), 1);
        // The client, and the one that it has started for the jump host.
        QCOMPARE(m_farSide.sshClients().size(), 2);
        mustRun("kill", QStringList("-KILL") + m_farSide.sshClients());
        m_brokers.send(m_topic, 1, 1);
        AWAIT_EQUAL_WITHIN(60s, tail.lines().size(), 2);
        tail.kill();
        AWAIT(m_farSide.sshClients().isEmpty());
        // The next tunnel removes the folder that the killed one has left.
        QCOMPARE(temporary.entryList({"topicscope-ssh-*"}).size(), 1);
        QCOMPARE(list({"--ssh", "bastion"}).exitCode, 0);
        QCOMPARE(temporary.entryList({"topicscope-ssh-*"}), QStringList());
    }
};

QTEST_GUILESS_MAIN(RoutesTest)
#include "routes_test.moc"
