#include "models/net/token_source.h"

#include "models/base/clock.h"
#include "models/base/time_text.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace topicscope {
namespace {

constexpr qint64 assumedLifetimeMs = 60'000;
constexpr qint64 longestKeepMs = 86'400'000;
/// Spares an issuer that fails, or whose tokens are refused.
constexpr qint64 fetchPauseMs = 3'000;

} // namespace

Result<Token> TokenSource::token(const std::stop_token& stop)
{
    std::unique_lock fetching(m_fetching, std::defer_lock);
    while (!stop.stop_requested()) {
        if (auto token = kept()) {
            return *token;
        }
        if (fetching.owns_lock()) {
            auto fetched = m_fetch(stop);
            return stop.stop_requested() ? cancelled() : keep(std::move(fetched));
        }
        std::ignore = fetching.try_lock_for(std::chrono::milliseconds(20));
    }
    return cancelled();
}

std::optional<Result<Token>> TokenSource::kept()
{
    const std::scoped_lock lock(m_mutex);
    return Clock::epochMs() < m_renewAtMs ? std::optional(m_token) : std::nullopt;
}

Result<Token> TokenSource::keep(Result<Token> fetched)
{
    const std::scoped_lock lock(m_mutex);
    const qint64 now = m_fetchedAtMs = Clock::epochMs();
    if (fetched && fetched->expiresAtMs == 0) {
        fetched->expiresAtMs = now + assumedLifetimeMs;
    } else if (fetched && fetched->expiresAtMs <= now) {
        fetched =
            fail(ErrorKind::Authentication,
                 QString("The token from %1 expired at %2 UTC.").arg(m_origin, timeText(fetched->expiresAtMs, Qt::UTC)),
                 {}, "Renew the token, or check this machine's clock.");
    }
    if (fetched) {
        // The last fifth of the lifetime is left for getting the next token.
        m_renewAtMs = now + std::min((fetched->expiresAtMs - now) * 4 / 5, longestKeepMs);
    } else if (m_token && m_token->expiresAtMs > now) {
        m_renewAtMs = std::min(now + fetchPauseMs, m_token->expiresAtMs);
        return m_token;
    } else {
        m_renewAtMs = now + fetchPauseMs;
    }
    return m_token = std::move(fetched);
}

void TokenSource::noteRefusal()
{
    const std::scoped_lock lock(m_mutex);
    m_renewAtMs = std::min(m_renewAtMs, m_fetchedAtMs + fetchPauseMs);
}

SharedTokens fixedToken(const QByteArray& value)
{
    const auto fetch = [value](const std::stop_token&) { return Result<Token>(Token{value}); };
    return value.isEmpty() ? nullptr : std::make_shared<TokenSource>("the connection's settings", fetch);
}

qint64 claimedExpiryMs(const QByteArray& token)
{
    constexpr double lastSecondOfYear9999 = 253'402'300'799;
    const QByteArray claims = QByteArray::fromBase64(token.split('.').value(1), QByteArray::Base64UrlEncoding);
    const double seconds = QJsonDocument::fromJson(claims).object().value("exp").toDouble();
    return std::llround(1000 * std::clamp(seconds, 0.0, lastSecondOfYear9999));
}

QByteArray base64Url(const QByteArray& bytes)
{
    return bytes.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
}

} // namespace topicscope
