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
    /// A PEM file of the CAs to trust for the token endpoint. Empty to trust the system's CAs.
    QString authoritiesFile;
};

/// The credentials for one service, independent of any client library.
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
