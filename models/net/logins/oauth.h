#pragma once

#include "models/net/dialer.h"
#include "models/net/token_source.h"

namespace topicscope {

/// A client of OAuth's client-credentials grant.
struct OAuthClient {
    /// Either is empty. An issuer is asked for its endpoint, and gets the login in the form, as Pulsar's clients send
    /// it. An endpoint gets it in the header, as Kafka's do.
    QString endpoint;
    QString issuer;
    QString id;
    QString secret;
    QString scope;
    QString audience;
    /// A PEM file of the CAs to trust. Empty to trust the system's CAs.
    QString authoritiesFile;
};

SharedTokens oauthTokens(const OAuthClient& client, const SharedDialer& dialer);

} // namespace topicscope
