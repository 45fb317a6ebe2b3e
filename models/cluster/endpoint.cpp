#include "models/cluster/endpoint.h"

#include "models/cluster/limits.h"
#include "models/cluster/metadata.h"

#include <QHostInfo>
#include <QNetworkProxy>
#include <QRegularExpression>
#include <QTcpSocket>
#include <QUrl>

namespace topicscope {
namespace {

constexpr int connectTimeoutMs = 4000;

Result<Endpoint> parseEndpoint(const QString& text)
{
    // Java clients accept a listener's own spelling, so people paste it.
    const QString authority = QString(text).remove(
        QRegularExpression("^(sasl_)?(plaintext|ssl)://", QRegularExpression::CaseInsensitiveOption));
    const QUrl url("//" + authority, QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || url.port() <= 0 || authority.contains(QRegularExpression("[/@?#]"))) {
        return fail(ErrorKind::InvalidInput, QString("'%1' is not of the form host:port.").arg(text), {},
                    text.startsWith("http") || text.startsWith("pulsar")
                        ? "For Pulsar, choose Pulsar in the window, or use --pulsar-url."
                        : "Write each server with a port from 1 to 65535, such as broker-1:9092, and separate them "
                          "with commas.");
    }
    return Endpoint{url.host(QUrl::EncodeUnicode), url.port()};
}

} // namespace

QString Endpoint::text() const
{
    return Broker{.host = host, .port = port}.address();
}

Result<std::vector<Endpoint>> parseEndpoints(const QString& list)
{
    const QStringList parts = list.split(QRegularExpression("[,;\\s]+"), Qt::SkipEmptyParts);
    if (parts.isEmpty()) {
        return fail(ErrorKind::InvalidInput, "No server is given.", {}, "Name at least one, as host:port.");
    }
    if (parts.size() > limits::bootstrapServers) {
        return fail(ErrorKind::InvalidInput, QString("More than %1 servers are given.").arg(limits::bootstrapServers),
                    {}, "A few are enough: the cluster names the rest.");
    }
    std::vector<Endpoint> endpoints;
    for (const QString& part : parts) {
        const auto endpoint = parseEndpoint(part);
        if (!endpoint) {
            return Failure(endpoint.error());
        }
        endpoints.push_back(*endpoint);
    }
    return endpoints;
}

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

Result<> reach(QTcpSocket& socket, const Endpoint& endpoint, const Resolver& resolve, const std::stop_token& stop)
{
    const auto addresses = resolve(endpoint.host);
    if (!addresses) {
        return fail(ErrorKind::UnknownHost, QString("The host name '%1' is unknown.").arg(endpoint.host),
                    addresses.error().summary, "Check its spelling, and whether it needs a VPN or a private DNS.");
    }
    socket.setProxy(QNetworkProxy::NoProxy);
    for (const QString& address : *addresses) {
        if (stop.stop_requested()) {
            return cancelled();
        }
        socket.abort();
        socket.connectToHost(QHostAddress(address), static_cast<quint16>(endpoint.port));
        if (socket.waitForConnected(connectTimeoutMs)) {
            return {};
        }
    }
    if (socket.error() == QAbstractSocket::ConnectionRefusedError) {
        return fail(ErrorKind::Refused, QString("%1 refused the connection.").arg(endpoint.text()), {},
                    "Nothing listens on that port. Check the port, and that the broker is running.");
    }
    return fail(ErrorKind::Unreachable, QString("%1 cannot be reached.").arg(endpoint.text()), socket.errorString(),
                "Check the address, and any firewall or VPN on the way.");
}

} // namespace topicscope
