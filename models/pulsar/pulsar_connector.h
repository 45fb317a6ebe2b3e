#pragma once

#include "models/profiles/profile.h"

#include <QUrl>

namespace topicscope::pulsar {

/// The address of a broker's or a proxy's web service. There is no default host.
Result<QUrl> parseServiceUrl(const QString& text);

/// Connects step by step, so that a failure names the step at fault. Blocks.
Result<Connection> connect(const Profile& profile, const Resolver& resolve, const StepListener& passed,
                           const std::stop_token& stop);

} // namespace topicscope::pulsar
