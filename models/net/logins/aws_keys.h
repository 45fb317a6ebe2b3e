#pragma once

#include "models/base/error.h"

#include <stop_token>

namespace topicscope {

struct AwsKeys {
    QByteArray id;
    QByteArray secret;
    /// Only temporary keys have these. The time is 0 if it is unknown.
    QByteArray sessionToken;
    qint64 expiresAtMs = 0;
};

/// Takes the keys from the environment, unless a profile is named; else from the profile, if it is a static one; else
/// from the user's aws program. An empty `profile` stands for AWS_PROFILE, or the default. Blocks.
Result<AwsKeys> findAwsKeys(const QString& profile, const std::stop_token& stop);

/// The region that the environment or the profile names. Empty if neither does.
QString configuredAwsRegion(const QString& profile);

} // namespace topicscope
