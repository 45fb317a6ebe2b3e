#pragma once

#include "models/base/error.h"

#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>

namespace topicscope {

struct Token {
    QByteArray value;
    /// In wall-clock time, which also passes while the machine sleeps. 0 if the issuer does not say.
    qint64 expiresAtMs = 0;
};

/// Keeps a token for most of its lifetime, and then gets the next. All clients of a connection share one. Thread-safe.
class TokenSource {
public:
    using Fetch = std::function<Result<Token>(const std::stop_token&)>;

    /// `origin` completes "The token comes from …".
    TokenSource(QString origin, Fetch fetch) : m_origin(std::move(origin)), m_fetch(std::move(fetch)) {}

    [[nodiscard]] const QString& origin() const { return m_origin; }
    /// The token always has an expiry, which is assumed if it is unknown. Blocks while it gets a new one.
    Result<Token> token(const std::stop_token& stop);
    /// Makes way for a new token. Call when a server has refused the present one.
    void noteRefusal();

private:
    [[nodiscard]] std::optional<Result<Token>> kept();
    Result<Token> keep(Result<Token> fetched);

    const QString m_origin;
    const Fetch m_fetch;
    /// Held during a fetch, so that many connections start one program and not one each.
    std::timed_mutex m_fetching;
    std::mutex m_mutex;
    Result<Token> m_token;
    qint64 m_fetchedAtMs = 0;
    qint64 m_renewAtMs = 0;
};

using SharedTokens = std::shared_ptr<TokenSource>;

/// A source of one token that never changes. Null if the token is empty.
SharedTokens fixedToken(const QByteArray& value);
/// The `exp` claim of a JSON Web Token, in milliseconds. 0 for any other token.
qint64 claimedExpiryMs(const QByteArray& token);
/// Without padding, as tokens have it.
QByteArray base64Url(const QByteArray& bytes);

} // namespace topicscope
