#pragma once

#include "models/net/credentials.h"
#include "models/profiles/profile.h"

#include <stop_token>

namespace topicscope {

/// The parts of a connection that each have a login of their own.
enum class LoginFor { Brokers, SchemaRegistry, Connect };

/// The only place that turns a profile's settings into credentials, for every client. Blocks, since it reads key
/// stores. No token is fetched yet, and a token endpoint is reached through the dialer.
Result<Credentials> loadCredentials(const Profile& profile, LoginFor service, const SharedDialer& dialer,
                                    const std::stop_token& stop);

} // namespace topicscope
