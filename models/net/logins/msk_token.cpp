#include "models/net/logins/msk_token.h"

#include "models/base/clock.h"

#include <QDateTime>
#include <QMessageAuthenticationCode>
#include <QRegularExpression>

namespace topicscope {
namespace {

constexpr qint64 mskTokenSeconds = 900;

QByteArray sha256Hex(const QByteArray& bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
}

} // namespace

Token signMskToken(const AwsKeys& keys, const QString& region, qint64 nowMs)
{
    const QByteArray time = QDateTime::fromMSecsSinceEpoch(nowMs, Qt::UTC).toString("yyyyMMdd'T'HHmmss'Z'").toLatin1();
    const QByteArray host = "kafka." + region.toUtf8() + ".amazonaws.com";
    const QByteArrayList scope{time.first(8), region.toUtf8(), "kafka-cluster", "aws4_request"};
    QByteArrayList query{"Action=kafka-cluster%3AConnect",
                         "X-Amz-Algorithm=AWS4-HMAC-SHA256",
                         "X-Amz-Credential=" + QByteArray(keys.id + '/' + scope.join('/')).toPercentEncoding(),
                         "X-Amz-Date=" + time,
                         "X-Amz-Expires=" + QByteArray::number(mskTokenSeconds),
                         "X-Amz-SignedHeaders=host"};
    if (!keys.sessionToken.isEmpty()) {
        query.append("X-Amz-Security-Token=" + keys.sessionToken.toPercentEncoding());
    }
    QByteArrayList sorted = query;
    std::ranges::sort(sorted);
    const QByteArray request = "GET\n/\n" + sorted.join('&') + "\nhost:" + host + "\n\nhost\n" + sha256Hex({});
    const QByteArray toSign = "AWS4-HMAC-SHA256\n" + time + '\n' + scope.join('/') + '\n' + sha256Hex(request);
    // Each part of the scope derives a key from the one before, and the last key signs.
    QByteArray digest = "AWS4" + keys.secret;
    for (const QByteArray& part : scope + QByteArrayList{toSign}) {
        digest = QMessageAuthenticationCode::hash(part, digest, QCryptographicHash::Sha256);
    }
    query += {"X-Amz-Signature=" + digest.toHex(), "User-Agent=topicscope%2F" TOPICSCOPE_VERSION};
    const qint64 expiresAtMs = (nowMs / 1000 + mskTokenSeconds) * 1000;
    return {base64Url("https://" + host + "/?" + query.join('&')),
            keys.expiresAtMs > 0 ? std::min(expiresAtMs, keys.expiresAtMs) : expiresAtMs};
}

QString regionOfMskHost(const QString& host)
{
    static const QRegularExpression form(R"(\.kafka(?:-serverless)?\.([-a-z0-9]+)\.amazonaws\.com(\.cn)?$)");
    return form.match(host.toLower()).captured(1);
}

SharedTokens mskTokens(const QString& region, const QString& profile)
{
    return std::make_shared<TokenSource>("your AWS keys for " + region, [region, profile](const std::stop_token& stop) {
        return findAwsKeys(profile, stop).map([&](const AwsKeys& keys) {
            return signMskToken(keys, region, Clock::epochMs());
        });
    });
}

} // namespace topicscope
