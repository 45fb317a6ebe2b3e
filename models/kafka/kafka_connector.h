#pragma once

#include "models/cluster/contact.h"
#include "models/net/credentials.h"
#include "models/profiles/profile.h"

namespace topicscope::kafka {

/// Connects step by step, so that a failure names the step at fault. Blocks.
Result<Contact> connect(const Profile& profile, const Access& access, const Purpose& purpose,
                        const StepListener& passed, const std::stop_token& stop);

} // namespace topicscope::kafka
