#include "models/net/oauth.h"

#include "models/base/files.h"
#include "models/net/http.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace topicscope {
namespace {

/// Brokers go by the token's own `exp` claim, so that comes first. 0 if the lifetime is unknown.
double tokenSecondsLeft(const QJsonObject& grant, const QByteArray& token)
{
    const QByteArray claims = QByteArray::fromBase64(token.split('.').value(1), QByteArray::Base64UrlEncoding);
    const QJsonValue expiry = QJsonDocument::fromJson(claims).object().value("exp");
    return expiry.isDouble() ? expiry.toDouble() - static_cast<double>(Clock::epochMs()) / 1000
                             : grant["expires_in"].toDouble();
}

Failure noToken(const QString& detail)
{
    return fail(ErrorKind::Authentication, "The token endpoint gave no token.", detail,
                "Check its address, the client id and the client secret.");
}

} // namespace

Result<QByteArray> TokenSource::token(const std::stop_token& stop)
{
    if (const std::scoped_lock lock(m_mutex); Clock::epochMs() < m_renewAtMs) {
        return m_token;
    }
    const auto authorities =
        m_client.authoritiesFile.isEmpty() ? QByteArray() : readFile(m_client.authoritiesFile, 16 << 20);
    const QByteArray scope = m_client.scope.isEmpty() ? "" : "&scope=" + QUrl::toPercentEncoding(m_client.scope);
    const HttpRequest request{.url = m_client.endpoint,
                              .method = "POST",
                              .body = "grant_type=client_credentials" + scope,
                              .mostMebibytes = 1,
                              .contentType = "application/x-www-form-urlencoded"};
    const auto reply = authorities.and_then([&](const QByteArray& trusted) {
        const Credentials login{.tls = {.authorities = trusted}, .user = m_client.id, .password = m_client.secret};
        return HttpClient().send(request, {m_dialer, login}, stop);
    });
    if (!reply) {
        return stop.stop_requested() ? cancelled() : noToken(reply.error().text());
    }
    const QJsonObject grant = QJsonDocument::fromJson(QByteArray::fromStdString(reply->body)).object();
    const QByteArray token = grant["access_token"].toString().toUtf8();
    if (reply->status != 200 || token.isEmpty()) {
        return noToken(QString("HTTP %1 %2").arg(reply->status).arg(grant["error"].toString().left(100)).trimmed());
    }
    constexpr double usedShareOfLifetime = 0.8;
    const double keptSeconds = std::clamp(tokenSecondsLeft(grant, token), 0.0, 86'400.0) * usedShareOfLifetime;
    const std::scoped_lock lock(m_mutex);
    m_renewAtMs = Clock::epochMs() + std::llround(keptSeconds * 1000);
    return m_token = token;
}

void TokenSource::forget()
{
    const std::scoped_lock lock(m_mutex);
    m_renewAtMs = 0;
}

} // namespace topicscope
