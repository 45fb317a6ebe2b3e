#pragma once

#include "models/net/dialer.h"
#include "models/net/tls.h"
#include "models/net/token_source.h"

#include <QString>

namespace topicscope {

class Keytab;

/// The credentials for one service, independent of any client library.
struct Credentials {
    /// Applies to every connection that is encrypted.
    Tls tls;
    /// Empty if there is no SASL login.
    QString saslMechanism;
    QString user;
    QString password;
    /// For OAUTHBEARER. Over HTTP and WebSocket, a token is sent in place of the user and the password. May be null.
    SharedTokens tokens;
    /// Such as "name=value,name=value".
    QString saslExtensions;
    QString kerberosService;
    /// Null to use the user's ticket cache.
    std::shared_ptr<Keytab> keytab;

    /// Returns a copy without any login or client certificate, for an untrusted host. The host's certificate is still
    /// verified.
    [[nodiscard]] Credentials anonymous() const
    {
        return {.tls = {.authorities = tls.authorities, .verifyHost = tls.verifyHost}};
    }
};

/// What any connection needs: its route and its login.
struct Access {
    SharedDialer dialer = directDialer();
    Credentials credentials;
};

} // namespace topicscope
