#pragma once

#include "models/cluster/users.h"
#include "models/kafka/admin_call.h"

namespace topicscope::kafka {

Result<std::vector<ScramCredential>> describeScramCredentials(const AdminCall& call);
/// Without a password, the credential is deleted. Only a salted hash of the password is sent.
Result<> alterScramCredential(const AdminCall& call, const ScramCredential& credential,
                              const std::optional<QString>& password);

} // namespace topicscope::kafka
