#pragma once

#include "models/cluster/metadata.h"
#include "models/kafka/native.h"
#include "models/net/credentials.h"
#include "models/net/tls.h"
#include "models/profiles/settings.h"

#include <stop_token>

namespace topicscope::kafka {

/// The credentials as librdkafka's properties.
Properties securityProperties(const Credentials& credentials, bool encrypted);

/// Waits until a broker has let a new client in and named the cluster's brokers, or has refused it. Gives none if
/// neither happens. librdkafka drops its bootstrap connection as soon as it has learned the brokers, so when none of
/// them can be reached a metadata call only times out. Blocks.
Result<std::vector<Broker>> logIn(ClientSettings connection, std::chrono::seconds timeout, const std::stop_token& stop);

/// Says what is wrong if the listener, by what it offers, does not fit the settings.
Result<> checkOffer(const Settings& settings, const QString& server, const std::optional<QStringList>& offered);

} // namespace topicscope::kafka
