#include "models/net/dialer.h"

#include "models/base/task.h"

#include <QHostInfo>
#include <QNetworkProxy>
#include <QTcpSocket>

namespace topicscope {

namespace {

constexpr int connectTimeoutMs = 4000;

} // namespace

Result<QStringList> systemResolver(const QString& host)
{
    // QHostInfo would answer a literal address with a reverse lookup.
    if (!QHostAddress(host).isNull()) {
        return QStringList{host};
    }
    const QHostInfo info = QHostInfo::fromName(host);
    if (info.addresses().isEmpty()) {
        return fail(ErrorKind::UnknownHost, info.errorString());
    }
    QStringList addresses;
    for (const QHostAddress& address : info.addresses()) {
        addresses.append(address.toString());
    }
    return addresses;
}

Result<Dialer::Target> Dialer::resolve(const Endpoint& named, const std::stop_token& stop) const
{
    const auto target = route(named);
    if (!target) {
        return Failure(target.error());
    }
    const auto addresses = std::make_shared<Result<QStringList>>();
    const auto lookUp = [resolve = m_resolve, host = target->host, addresses] { *addresses = resolve(host); };
    // A name server cannot be interrupted, and a literal address needs none.
    if (!QHostAddress(target->host).isNull()) {
        lookUp();
    } else if (!awaitOrAbandon(lookUp, stop)) {
        return cancelled();
    }
    if (!*addresses) {
        return fail(ErrorKind::UnknownHost, QString("The host name '%1' is unknown.").arg(target->host),
                    addresses->error().summary, "Check its spelling, and whether it needs a VPN or a private DNS.");
    }
    return Target{*target, **addresses};
}

Result<> Dialer::connect(QTcpSocket& socket, const Endpoint& named, const std::stop_token& stop,
                         QStringList* steps) const
{
    const auto passed = [steps](const QString& step) {
        if (steps) {
            steps->append(step);
        }
    };
    const auto resolved = resolve(named, stop);
    if (!resolved) {
        return Failure(resolved.error());
    }
    const auto& [target, addresses] = *resolved;
    passed(addresses == QStringList(target.host) ? QString("Name: %1 is an address.").arg(target.host)
                                                 : QString("Name: %1 is %2.").arg(target.host, addresses.join(", ")));
    socket.setProxy(QNetworkProxy::NoProxy);
    for (const QString& address : addresses) {
        if (stop.stop_requested()) {
            return cancelled();
        }
        socket.abort();
        socket.connectToHost(QHostAddress(address), static_cast<quint16>(target.port));
        if (socket.waitForConnected(connectTimeoutMs)) {
            passed(QString("TCP: %1 accepts connections.").arg(target.text()));
            return {};
        }
    }
    if (socket.error() == QAbstractSocket::ConnectionRefusedError) {
        return fail(ErrorKind::Refused, QString("%1 refused the connection.").arg(target.text()), {},
                    "Nothing listens on that port. Check the port, and that the broker is running.");
    }
    return fail(ErrorKind::Unreachable, QString("%1 cannot be reached.").arg(target.text()), socket.errorString(),
                "Check the address, and any firewall or VPN on the way.");
}

SharedDialer directDialer()
{
    return std::make_shared<const Dialer>();
}

} // namespace topicscope
