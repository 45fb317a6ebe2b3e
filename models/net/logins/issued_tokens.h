#pragma once

#include "models/net/token_source.h"

/// Tokens that something else on this machine has obtained.
namespace topicscope {

/// For Google's managed Kafka, as the account that gcloud is signed in with.
SharedTokens googleTokens();
/// Entra tokens from az. `resource` is such as https://NAMESPACE.servicebus.windows.net.
SharedTokens azureTokens(const QString& resource);
/// Reads the file anew for each token, since another program may renew it.
SharedTokens fileTokens(const QString& path);

/// Drops the white space around a token, and a prefix that people paste with it.
Result<QByteArray> cleanToken(const QString& text);

} // namespace topicscope
