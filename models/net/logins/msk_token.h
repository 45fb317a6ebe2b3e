#pragma once

#include "models/net/logins/aws_keys.h"
#include "models/net/token_source.h"

namespace topicscope {

/// Makes the OAUTHBEARER token of Amazon MSK, which is a presigned request. Contacts nothing.
Token signMskToken(const AwsKeys& keys, const QString& region, qint64 nowMs);

/// The region in the host name of an MSK broker. Empty for any other name.
QString regionOfMskHost(const QString& host);

/// `profile` may be empty.
SharedTokens mskTokens(const QString& region, const QString& profile);

} // namespace topicscope
