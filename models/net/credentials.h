#pragma once

#include "models/net/dialer.h"
#include "models/net/tls.h"

#include <QString>

namespace topicscope {

/// A client of an OAuth token endpoint.
struct OAuthClient {
    QString endpoint;
    QString id;
    QString secret;
    QString scope;
    QString extensions;
    /// A PEM file of the authorities that the endpoint's certificate must come from. Empty for the system's.
    QString authoritiesFile;
};

/// Everything that one service is shown to prove who we are, in a form that belongs to no client library.
struct Credentials {
    /// Applies to every connection that is encrypted.
    Tls tls;
    /// Empty if there is no SASL login.
    QString saslMechanism;
    QString user;
    QString password;
    /// Over HTTP and WebSocket, a token is sent in place of the user and the password.
    QByteArray bearerToken;
    OAuthClient oauth;
    QString kerberosService;

    /// For a host that must not learn who we are. Its certificate is still verified.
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
