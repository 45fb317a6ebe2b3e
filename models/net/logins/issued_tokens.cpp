#include "models/net/logins/issued_tokens.h"

#include "models/base/clock.h"
#include "models/base/files.h"
#include "models/net/logins/cloud_program.h"

#include <QDateTime>
#include <QJsonDocument>
#include <QRegularExpression>

namespace topicscope {
namespace {

Result<Token> fetchGoogleToken(const std::stop_token& stop)
{
    // Unlike print-access-token, this tells the account and the expiry too.
    const CloudProgram gcloud{"gcloud",
                              {"config", "config-helper", "--format=json", "--min-expiry=20m"},
                              "the Google Cloud CLI",
                              "gcloud auth login"};
    return gcloud.ask(stop).and_then([&](const QJsonObject& answer) -> Result<Token> {
        const QJsonValue properties = answer["configuration"]["properties"];
        const QString impersonated = properties["auth"]["impersonate_service_account"].toString().section(',', -1);
        const QString account = impersonated.isEmpty() ? properties["core"]["account"].toString() : impersonated;
        const QByteArray access = answer["credential"]["access_token"].toString().toUtf8();
        const QDateTime expiry = QDateTime::fromString(answer["credential"]["token_expiry"].toString(), Qt::ISODate);
        if (account.isEmpty() || access.isEmpty() || !expiry.isValid()) {
            return gcloud.refusal("Its output lacks the account, the access token or its expiry.");
        }
        const QJsonObject claims{
            {"exp", expiry.toSecsSinceEpoch()}, {"iss", "Google"}, {"iat", Clock::epochMs() / 1000}, {"sub", account}};
        return Token{base64Url(R"({"typ":"JWT","alg":"GOOG_OAUTH2_TOKEN"})") + '.' +
                         base64Url(QJsonDocument(claims).toJson(QJsonDocument::Compact)) + '.' + base64Url(access),
                     expiry.toMSecsSinceEpoch()};
    });
}

Result<Token> fetchAzureToken(const QString& resource, const std::stop_token& stop)
{
    const CloudProgram az{
        "az", {"account", "get-access-token", "--resource", resource, "--output", "json"}, "the Azure CLI", "az login"};
    return az.ask(stop).and_then([&](const QJsonObject& answer) -> Result<Token> {
        const QByteArray token = answer["accessToken"].toString().toUtf8();
        if (token.isEmpty()) {
            return az.refusal("Its output has no accessToken.");
        }
        const qint64 claimed = claimedExpiryMs(token);
        return Token{token, claimed > 0 ? claimed : qint64{answer["expires_on"].toVariant().toUInt()} * 1000};
    });
}

Result<Token> readTokenFile(const QString& path, const std::stop_token& /*stop*/)
{
    return readFile(path, 64 << 10).and_then(decodeText).and_then(cleanToken).map([](const QByteArray& token) {
        return Token{token, claimedExpiryMs(token)};
    });
}

} // namespace

SharedTokens googleTokens()
{
    return std::make_shared<TokenSource>("gcloud", fetchGoogleToken);
}

SharedTokens azureTokens(const QString& resource)
{
    return std::make_shared<TokenSource>("az", std::bind_front(fetchAzureToken, resource));
}

SharedTokens fileTokens(const QString& path)
{
    return std::make_shared<TokenSource>(path, std::bind_front(readTokenFile, path));
}

Result<QByteArray> cleanToken(const QString& text)
{
    const QString token = text.trimmed().remove(QRegularExpression("\\A(token:|Bearer )"));
    if (!token.contains(QRegularExpression("\\A[!-~]+\\z"))) {
        return invalid("The token is empty, or contains white space or an invalid character.");
    }
    return token.toLatin1();
}

} // namespace topicscope
