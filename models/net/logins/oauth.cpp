#include "models/net/logins/oauth.h"

#include "models/base/clock.h"
#include "models/base/files.h"
#include "models/net/http.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace topicscope {
namespace {

Failure noToken(const QString& detail)
{
    return fail(ErrorKind::Authentication, "The token endpoint gave no token.", detail,
                "Check its address, the client id and the client secret.");
}

QJsonObject jsonOf(const HttpReply& reply)
{
    return QJsonDocument::fromJson(QByteArray::fromStdString(reply.body)).object();
}

Result<QUrl> discoverEndpoint(QString issuer, const Access& access, const std::stop_token& stop)
{
    const QUrl url(issuer.remove(QRegularExpression("/+$")) + "/.well-known/openid-configuration");
    return httpGet(url, access, stop).and_then([&](const HttpReply& reply) -> Result<QUrl> {
        QUrl endpoint(jsonOf(reply)["token_endpoint"].toString());
        if (endpoint.scheme() != "https" && endpoint.scheme() != url.scheme()) {
            return invalid(QString("%1 lists no token endpoint, or only an insecure one (HTTP %2).")
                               .arg(url.toString(), QString::number(reply.status)));
        }
        return endpoint;
    });
}

Result<HttpReply> requestGrant(const OAuthClient& client, Access access, const std::stop_token& stop)
{
    HttpRequest request{.method = "POST",
                        .body = "grant_type=client_credentials",
                        .mostMebibytes = 1,
                        .contentType = "application/x-www-form-urlencoded"};
    const auto add = [&request](const char* name, const QString& value) {
        request.body += value.isEmpty() ? QByteArray() : '&' + QByteArray(name) + '=' + QUrl::toPercentEncoding(value);
    };
    add("scope", client.scope);
    add("audience", client.audience);
    Result<QUrl> endpoint = QUrl(client.endpoint);
    if (client.issuer.isEmpty()) {
        access.credentials.user = client.id;
        access.credentials.password = client.secret;
    } else {
        endpoint = discoverEndpoint(client.issuer, access, stop);
        add("client_id", client.id);
        add("client_secret", client.secret);
    }
    return endpoint.and_then([&](const QUrl& url) {
        request.url = url;
        return HttpClient().send(request, access, stop);
    });
}

Result<Token> fetchGrant(const OAuthClient& client, const SharedDialer& dialer, const std::stop_token& stop)
{
    const auto authorities =
        client.authoritiesFile.isEmpty() ? QByteArray() : readFile(client.authoritiesFile, 16 << 20);
    const auto reply = authorities.and_then([&](const QByteArray& trusted) {
        return requestGrant(client, {dialer, {.tls = {.authorities = trusted}}}, stop);
    });
    if (!reply) {
        return noToken(reply.error().text());
    }
    const QJsonObject grant = jsonOf(*reply);
    const QByteArray token = grant["access_token"].toString().toUtf8();
    if (reply->status != 200 || token.isEmpty()) {
        return noToken(QString("HTTP %1 %2").arg(reply->status).arg(grant["error"].toString().left(100)).trimmed());
    }
    // Brokers go by the token's own claim, so that comes first.
    const qint64 claimed = claimedExpiryMs(token);
    const qint64 seconds = grant["expires_in"].toVariant().toInt();
    return Token{token, claimed > 0 || seconds <= 0 ? claimed : Clock::epochMs() + seconds * 1000};
}

} // namespace

SharedTokens oauthTokens(const OAuthClient& client, const SharedDialer& dialer)
{
    return std::make_shared<TokenSource>(QUrl(client.issuer.isEmpty() ? client.endpoint : client.issuer).authority(),
                                         std::bind_front(fetchGrant, client, dialer));
}

} // namespace topicscope
