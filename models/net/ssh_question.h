#pragma once

#include <QString>

#include <functional>
#include <optional>
#include <stop_token>

namespace topicscope {

/// Something that ssh wants to know from the user.
struct SshQuestion {
    enum class Kind {
        Secret,
        /// Such as whether to trust a new host key. The answer is "yes", or none.
        Consent,
        /// Such as a request to touch a security key. It needs no answer, and is withdrawn when it is over.
        Notice,
    };

    Kind kind = Kind::Secret;
    QString destination;
    /// In ssh's own words.
    QString text;
    /// Whether the user has already answered this question during this login.
    bool repeated = false;
};

/// Blocks a worker thread until the user answers. Returns nothing if they decline, or on a stop.
using SshAsker = std::function<std::optional<QString>(const SshQuestion&, const std::stop_token&)>;

} // namespace topicscope
