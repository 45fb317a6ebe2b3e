#pragma once

#include "models/net/credentials.h"
#include "models/profiles/profile.h"

#include <stop_token>

namespace topicscope {

/// The parts of a connection that each have a login of their own.
enum class LoginFor { Brokers, SchemaRegistry };

/// The only place that turns a profile's settings into credentials, for every client. Blocks, since it reads key stores
/// and token files.
Result<Credentials> loadCredentials(const Profile& profile, LoginFor service, const std::stop_token& stop);

} // namespace topicscope
