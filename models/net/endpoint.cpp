#include "models/net/endpoint.h"

#include <QRegularExpression>
#include <QUrl>

namespace topicscope {
namespace {

Result<Endpoint> parseEndpoint(const QString& text)
{
    // Java clients accept a listener prefix such as SSL://, so people paste addresses that have one.
    const QString authority = QString(text).remove(
        QRegularExpression("^(sasl_)?(plaintext|ssl)://", QRegularExpression::CaseInsensitiveOption));
    const QUrl url("//" + authority, QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || url.port() <= 0 || authority.contains(QRegularExpression("[/@?#]"))) {
        return fail(ErrorKind::InvalidInput, QString("'%1' is not of the form host:port.").arg(text), {},
                    text.contains(QRegularExpression("^(http|pulsar)[^:]*://"))
                        ? "For Pulsar, choose Pulsar in the window, or use --pulsar-url."
                        : "Write each server with a port from 1 to 65535, such as broker-1:9092, and separate them "
                          "with commas.");
    }
    return Endpoint{url.host(QUrl::EncodeUnicode), url.port()};
}

} // namespace

QString Endpoint::text() const
{
    return QString(host.contains(':') ? "[%1]:%2" : "%1:%2").arg(host, QString::number(port));
}

Result<std::vector<Endpoint>> parseEndpoints(const QString& list)
{
    const QStringList parts = list.split(QRegularExpression("[,;\\s]+"), Qt::SkipEmptyParts);
    if (parts.isEmpty()) {
        return fail(ErrorKind::InvalidInput, "No server is given.", {},
                    "Give at least one bootstrap server, as host:port.");
    }
    if (parts.size() > limits::bootstrapServers) {
        return fail(ErrorKind::InvalidInput, QString("More than %1 servers are given.").arg(limits::bootstrapServers),
                    {}, "A few bootstrap servers are enough: the other brokers are discovered from them.");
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

Endpoint endpointOf(const QUrl& url)
{
    const bool encrypted = url.scheme() == "https" || url.scheme() == "wss";
    return {url.host(QUrl::EncodeUnicode), url.port(encrypted ? 443 : 80)};
}

} // namespace topicscope
