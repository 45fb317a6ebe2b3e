#pragma once

#include "models/cluster/metadata.h"
#include "models/kafka/native.h"
#include "models/net/credentials.h"
#include "models/net/tls.h"
#include "models/profiles/settings.h"

#include <stop_token>

namespace topicscope::kafka {

/// Explains a broker's refusal of the login. `text` is the broker's or the library's own.
Failure loginRefusal(const Credentials& credentials, const QString& text);

/// The credentials as librdkafka's properties.
Properties securityProperties(const Credentials& credentials, bool encrypted);

/// Waits until a broker accepts or refuses a new client, and returns the cluster's brokers. Returns an empty list on a
/// timeout. A metadata call cannot do this: librdkafka drops its bootstrap connection as soon as it has learned the
/// brokers, so the call only times out if none of them can be reached. Blocks.
Result<std::vector<Broker>> logIn(ClientSettings connection, std::chrono::seconds timeout, const std::stop_token& stop);

/// Fails, with the reason, if the SASL mechanisms that the listener offers do not match the settings.
Result<> checkOffer(const Settings& settings, const QString& server, const std::optional<QStringList>& offered);

} // namespace topicscope::kafka
