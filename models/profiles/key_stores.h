#pragma once

#include "models/net/tls.h"
#include "models/profiles/settings.h"

#include <stop_token>

namespace topicscope {

/// Reads the PEM, PKCS#12 and JKS files that the settings name under the prefix. Blocks.
Result<Tls> loadTls(const Settings& settings, const QString& prefix, const std::stop_token& stop);

} // namespace topicscope
