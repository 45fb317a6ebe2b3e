#include "models/pulsar/admin_client.h"

#include "models/base/bytes.h"
#include "models/net/route.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace topicscope::pulsar {

namespace {

using namespace std::chrono_literals;

const QString trustAdvice = "If that host is a broker of this cluster, add it to the trusted brokers (--trusted-host).";

/// Whether the request came while the topic had no owner. Only the text tells: both statuses have other causes too.
bool foundNoOwner(const HttpReply& reply)
{
    static const QRegularExpression causes("Can't find owner for topic|Failed to (find|acquire) ownership|"
                                           "is being unloaded|not served by this instance");
    return (reply.status == 412 || reply.status == 500) && toText(reply.body).contains(causes);
}

Result<HttpReply> succeeded(HttpReply reply)
{
    return reply.status / 100 == 2 ? Result<HttpReply>(std::move(reply)) : Failure(errorOf(reply));
}

Result<QUrl> redirectOf(const HttpReply& reply, const QUrl& from)
{
    QUrl to =
        from.resolved(QUrl::fromEncoded(reply.headers.value("location").trimmed())).adjusted(QUrl::RemoveUserInfo);
    if (to.scheme() != "https" && (to.scheme() != "http" || from.scheme() == "https")) {
        return fail(
            ErrorKind::Untrusted,
            QString("%1 redirects to %2://%3, which is not HTTPS.").arg(from.authority(), to.scheme(), to.authority()),
            "The redirect was not followed.",
            "Give each broker a webServicePortTls, or connect through a Pulsar proxy.");
    }
    return to;
}

} // namespace

QUrl Service::at(const QString& path) const
{
    return QUrl::fromEncoded(url.toEncoded() + path.toUtf8());
}

bool Service::hasLogin() const
{
    return access.credentials.tokens || !access.credentials.tls.key.isEmpty();
}

bool Service::trusts(const QString& host) const
{
    return host == url.host() || std::ranges::any_of(trustedHosts, [&](const QString& pattern) {
               const QString expression = QRegularExpression::escape(pattern.toLower()).replace("\\*", ".*");
               return host.contains(QRegularExpression(QRegularExpression::anchoredPattern(expression)));
           });
}

Result<HttpReply> AdminClient::send(const HttpRequest& request, const Access& access, const std::stop_token& stop)
{
    if (stop.stop_requested()) {
        return Failure(unsent(cancelled().value()));
    }
    std::unique_lock lock(m_mutex);
    if (m_idle.empty()) {
        m_idle.emplace_back();
    }
    HttpClient client = std::move(m_idle.back());
    m_idle.pop_back();
    lock.unlock();
    auto reply = client.send(request, access, stop);
    lock.lock();
    m_idle.push_back(std::move(client));
    return reply;
}

Result<HttpReply> AdminClient::exchange(HttpRequest request, const std::stop_token& stop)
{
    const Access& withLogin = m_service.access;
    const Access anonymous{withLogin.dialer, withLogin.credentials.anonymous()};
    // After a redirect to an untrusted host, no later host gets the credentials either.
    QString untrustedHost;
    for (int redirects = 0; redirects <= mostRedirects; ++redirects) {
        if (untrustedHost.isEmpty() && !m_service.trusts(request.url.host())) {
            untrustedHost = request.url.host();
        }
        auto reply = send(request, untrustedHost.isEmpty() ? withLogin : anonymous, stop);
        if (!reply && redirects > 0 && reply.error().isSilence()) {
            const Endpoint broker = endpointOf(request.url);
            const QString entry = broker.text() + "=localhost:" + QString::number(firstOfferedPort);
            reply.error().offeredMap = withLogin.dialer->wayTo(broker).isEmpty() ? QStringList(entry) : QStringList();
            reply.error().advice = "The service redirected to that broker. If it cannot be reached from here, connect "
                                   "through a Pulsar proxy, a tunnel or an address map.";
            // A broker that demands a client certificate hangs up, where one that demands a token answers 401.
            if (!untrustedHost.isEmpty() && !withLogin.credentials.tls.key.isEmpty()) {
                reply.error().advice += " Topicscope did not send it the client certificate. " + trustAdvice;
            }
        }
        if (reply && m_service.hasLogin() && !untrustedHost.isEmpty() &&
            (reply->status == 401 || reply->status == 403)) {
            return fail(
                ErrorKind::Untrusted,
                QString(
                    "The request was redirected to %1. That host is not trusted, so it was not sent the credentials.")
                    .arg(untrustedHost),
                {}, trustAdvice);
        }
        if (!reply || (reply->status != 307 && reply->status != 308)) {
            return reply;
        }
        const auto next = redirectOf(*reply, request.url);
        if (!next) {
            return Failure(next.error());
        }
        request.url = *next;
    }
    return Failure({.kind = ErrorKind::AdvertisedUnreachable,
                    .summary = QString("The request was redirected more than %1 times.").arg(mostRedirects),
                    .detail = "The last redirect was to " + request.url.authority() + '.',
                    .advice = "The brokers disagree on who owns the topic. Try again shortly.",
                    .temporary = true});
}

Result<HttpReply> AdminClient::fetch(const QString& path, const std::stop_token& stop)
{
    return exchange({.url = m_service.at("/admin/v2/" + path), .mostMebibytes = 128}, stop).and_then(succeeded);
}

Result<QJsonValue> AdminClient::get(const QString& path, const std::stop_token& stop)
{
    return fetch(path, stop).and_then([&](const HttpReply& reply) -> Result<QJsonValue> {
        // Qt parses only arrays and objects, and some replies are a bare number.
        const QJsonDocument wrapped = QJsonDocument::fromJson('[' + borrowed(reply.body) + ']');
        if (wrapped.isNull()) {
            return fail(ErrorKind::WrongProtocol,
                        QString("%1 does not answer as Pulsar's admin API.").arg(m_service.url.authority()),
                        "Its reply is not JSON.", "Give the web service URL, often on port 8080 or 8443.");
        }
        return wrapped.array().isEmpty() ? QJsonValue() : wrapped.array().at(0);
    });
}

Result<> AdminClient::change(const QByteArray& method, const QString& path, const QByteArray& body,
                             const std::stop_token& stop)
{
    return exchange({m_service.at("/admin/v2/" + path), method, body, 30s}, stop)
        .and_then(succeeded)
        .map([](const HttpReply&) {});
}

Error errorOf(const HttpReply& reply)
{
    const QJsonDocument json = QJsonDocument::fromJson(borrowed(reply.body));
    // A failure inside the broker comes with its stack trace.
    const QString reason =
        json["reason"].toString(json["message"].toString()).section("Stacktrace:", 0, 0).simplified().left(500);
    if (foundNoOwner(reply)) {
        return {.summary = QString("No broker owns the topic at the moment (HTTP %1).").arg(reply.status),
                .detail = reason,
                .advice = "This happens while a topic moves between brokers. Try again shortly.",
                .inconclusive = reply.status == 500,
                .temporary = true};
    }
    switch (reply.status) {
    case 401:
    case 403:
        // Either status can mean a missing permission. A bad login is refused by the web server, whose 401 has no
        // "reason".
        if (reply.status == 401 && !json["reason"].isString()) {
            return {ErrorKind::Authentication, "The broker did not accept the login.", reason,
                    "Check the token or the client certificate. A token may have expired."};
        }
        return {ErrorKind::NotAuthorized, "This role is not allowed to do that.", reason};
    case 404:
        return {ErrorKind::NotFound, "The broker did not find the requested resource.", reason};
    case 409:
        return {ErrorKind::AlreadyExists, "The broker reports a conflict.", reason};
    case 500:
        // A change to a partitioned topic has many steps, and the broker does not undo those before the failed one.
        return {.summary = "The broker failed while it handled the request (HTTP 500).",
                .detail = reason,
                .inconclusive = true};
    case 502:
    case 503:
    case 504:
        return {ErrorKind::Unreachable, QString("The service is unavailable (HTTP %1).").arg(reply.status), reason};
    default:
        return {ErrorKind::Other, QString("The broker refused the request (HTTP %1).").arg(reply.status), reason};
    }
}

QStringList stringsOf(const QJsonValue& array)
{
    return array.toVariant().toStringList();
}

} // namespace topicscope::pulsar
