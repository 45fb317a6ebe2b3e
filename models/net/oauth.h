#pragma once

#include "models/base/clock.h"
#include "models/net/credentials.h"

#include <mutex>

namespace topicscope {

/// Gets tokens with OAuth's client-credentials grant, and keeps each for most of its lifetime. Thread-safe.
class TokenSource {
public:
    TokenSource(OAuthClient client, SharedDialer dialer) : m_client(std::move(client)), m_dialer(std::move(dialer)) {}

    /// Blocks while it asks the endpoint for a new token.
    Result<QByteArray> token(const std::stop_token& stop);
    /// Drops the kept token. Call when a server has refused it.
    void forget();

private:
    OAuthClient m_client;
    SharedDialer m_dialer;
    std::mutex m_mutex;
    QByteArray m_token;
    /// In wall-clock time, which also passes while the machine sleeps.
    qint64 m_renewAtMs = 0;
};

} // namespace topicscope
