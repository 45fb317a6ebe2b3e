#pragma once

#include "models/profiles/profile.h"

namespace topicscope::kafka {

/// Connects step by step, so that a failure names the step at fault. Blocks.
Result<Connection> connect(const Profile& profile, const Resolver& resolve, const StepListener& passed,
                           const std::stop_token& stop);

} // namespace topicscope::kafka
