#include "tests/support/far_side.h"

#include "tests/support/closed_port.h"

#include <QRegularExpression>

namespace topicscope::test {

FarSide::FarSide() : m_proxyPort(ClosedPort().port())
{
    const quint16 port = ClosedPort().port();
    mustRun(SOURCE_DIR "/tests/support/sshd.sh", {"fetch"});
    start(m_sshServer, SOURCE_DIR "/tests/support/sshd.sh", {m_folder, QString::number(port)}, port);
    startProxy();
    qputenv("PATH", m_folder.toUtf8() + "/bin:" + m_pathBefore);
}

FarSide::~FarSide()
{
    qputenv("PATH", m_pathBefore);
    killProxy();
    m_sshServer.kill();
    m_sshServer.waitForFinished();
}

void FarSide::start(QProcess& server, const QString& program, const QStringList& arguments, quint16 port) const
{
    const QString hosts = scratchFile("hosts", "127.0.0.2 localhost\n127.0.0.1 inside.invalid\n");
    server.setStandardErrorFile(m_folder + ".log", QIODevice::Append);
    server.start("env", QStringList{"LD_PRELOAD=libnss_wrapper.so", "NSS_WRAPPER_HOSTS=" + hosts, program} + arguments);
    const auto listens = [port] {
        QTcpSocket socket;
        socket.connectToHost(QHostAddress::LocalHost, port);
        return socket.waitForConnected();
    };
    if (!comesTrue(usualWait, listens)) {
        qFatal("%s did not start: %s", qPrintable(program), contentOf(m_folder + ".log").constData());
    }
}

void FarSide::startProxy()
{
    start(m_proxy, "setpriv",
          {"--pdeathsig", "KILL", "microsocks", "-i", "127.0.0.1", "-p", QString::number(m_proxyPort)}, m_proxyPort);
}

void FarSide::killProxy()
{
    m_proxy.kill();
    m_proxy.waitForFinished();
}

NetworkRoute FarSide::route(const QString& kind, const QStringList& named) const
{
    QStringList entries;
    for (const QString& address : kind == "map" ? named : QStringList()) {
        entries.append(address + '=' +
                       QString(address).replace("localhost", "127.0.0.2").replace("inside.invalid", "127.0.0.1"));
    }
    return must(NetworkRoute::parse(entries.join(','), kind == "socks5" ? QString("127.0.0.1:%1").arg(m_proxyPort) : "",
                                    kind == "ssh" ? "bastion" : ""));
}

int FarSide::sshLogins() const
{
    return static_cast<int>(contentOf(m_folder + "/log").count("Accepted publickey"));
}

QStringList FarSide::sshClients() const
{
    return run("pgrep", {"-f", "^[^ ]*/ssh -F " + m_folder + "/config"}).lines();
}

void addRouteRows()
{
    QTest::addColumn<QString>("kind");
    for (const char* kind : {"map", "socks5", "ssh"}) {
        QTest::newRow(kind) << kind;
    }
}

QStringList optionsOf(const NetworkRoute& route)
{
    QStringList options;
    for (const QString& entry : route.mapEntries()) {
        options += {"--address-map", entry};
    }
    if (route.socks5 || !route.ssh.isEmpty()) {
        options += {route.socks5 ? "--socks5" : "--ssh", route.socks5Text() + route.ssh};
    }
    return options;
}

QStringList advertisedAddresses(const Brokers& brokers, const QString& listener)
{
    const QRegularExpression entry("advertised.listeners=.*," + listener + "://([^,\n]*)");
    QStringList addresses;
    for (int id = 1; id <= brokers.processes().size(); ++id) {
        addresses.append(entry.match(contentOf(brokers.dataFolder(id) + "/../server.properties")).captured(1));
    }
    return addresses;
}

} // namespace topicscope::test
