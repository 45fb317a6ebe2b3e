#include "models/net/dialer.h"

#include "models/base/task.h"

#include <QHostInfo>
#include <QNetworkProxy>
#include <QTcpSocket>

namespace topicscope {

namespace {

constexpr int connectTimeoutMs = 4000;

Failure instanceMetadataRefusal(const QString& host)
{
    return invalid(QString("%1 is a cloud's instance metadata service, which Topicscope never contacts.").arg(host),
                   "Log in through the aws, gcloud or az program instead.");
}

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

bool isInstanceMetadata(const QString& host)
{
    static const QList<QHostAddress> addresses{QHostAddress("169.254.169.254"), QHostAddress("169.254.170.2"),
                                               QHostAddress("169.254.170.23"),  QHostAddress("fd00:ec2::254"),
                                               QHostAddress("fd20:ce::254"),    QHostAddress("100.100.100.200")};
    const QHostAddress given(host);
    return host.startsWith("metadata.google.internal", Qt::CaseInsensitive) ||
           std::ranges::any_of(addresses, [&](const QHostAddress& each) { return each.isEqual(given); });
}

Result<Endpoint> Dialer::follow(const Endpoint& named) const
{
    const auto allowed = [](const Endpoint& endpoint) -> Result<Endpoint> {
        return isInstanceMetadata(endpoint.host) ? instanceMetadataRefusal(endpoint.host) : Result<Endpoint>(endpoint);
    };
    return allowed(named).and_then([this](const Endpoint& checked) { return route(checked); }).and_then(allowed);
}

Result<Dialer::Target> Dialer::resolve(const Endpoint& named, const std::stop_token& stop) const
{
    const auto target =
        follow(named).and_then([&](const Endpoint& found) { return clearWay(named, stop).map([&] { return found; }); });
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
    if (std::ranges::any_of(**addresses, isInstanceMetadata)) {
        return instanceMetadataRefusal(target->host);
    }
    if (const QString way = wayTo(named); !way.isEmpty()) {
        return Target{*target, **addresses, QString("Route: %1 is reached %2.").arg(named.text(), way),
                      QString("%1 (%2)").arg(named.text(), way)};
    }
    const QString meaning = **addresses == QStringList(target->host) ? "an IP address" : (*addresses)->join(", ");
    return Target{*target, **addresses, QString("Name: %1 is %2.").arg(target->host, meaning), target->text()};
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
    const auto& [target, addresses, step, text] = *resolved;
    passed(step);
    socket.setProxy(QNetworkProxy::NoProxy);
    for (const QString& address : addresses) {
        if (stop.stop_requested()) {
            return cancelled();
        }
        socket.abort();
        socket.connectToHost(QHostAddress(address), static_cast<quint16>(target.port));
        if (socket.waitForConnected(connectTimeoutMs)) {
            passed(QString("TCP: %1 accepts connections.").arg(named.text()));
            return {};
        }
    }
    if (socket.error() == QAbstractSocket::ConnectionRefusedError) {
        return fail(ErrorKind::Refused, QString("%1 refused the connection.").arg(text), {},
                    wayTo(named).isEmpty()
                        ? "Nothing listens on that port. Check the port, and that the broker is running."
                        : "Nothing listens on the mapped port. Check that its port-forward is running.");
    }
    return fail(ErrorKind::Unreachable, QString("%1 cannot be reached.").arg(text), socket.errorString(),
                "Check the address, and any firewall or VPN on the way.");
}

SharedDialer directDialer()
{
    return std::make_shared<const Dialer>();
}

} // namespace topicscope
