#pragma once

#include "models/net/credentials.h"

#include <memory>
#include <string>

namespace topicscope::kafka::wire {

/// The summary of an error in which the broker itself refuses a login.
inline const QString loginRefused = "The broker refused the login.";

/// The client's side of one SASL login.
class SaslMechanism {
public:
    virtual ~SaslMechanism() = default;

    /// Takes the broker's last message, which is empty at first. Returns the message to send next, or nothing once the
    /// login is complete.
    virtual Result<std::optional<std::string>> step(const std::string& challenge, const std::stop_token& stop) = 0;
};

std::unique_ptr<SaslMechanism> plainMechanism(const Credentials& credentials);
/// `extensions` is such as "name=value,name=value".
std::unique_ptr<SaslMechanism> bearerMechanism(const QByteArray& token, const QString& extensions);
/// For SCRAM-SHA-256 and SCRAM-SHA-512. `nonce` must be random, printable and without a comma.
std::unique_ptr<SaslMechanism> scramMechanism(const Credentials& credentials, const QByteArray& nonce);
/// Uses the credentials' keytab, or else the user's ticket cache.
std::unique_ptr<SaslMechanism> kerberosMechanism(const Credentials& credentials, const QString& host);

} // namespace topicscope::kafka::wire
