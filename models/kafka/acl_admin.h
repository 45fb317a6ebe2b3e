#pragma once

#include "models/cluster/acls.h"
#include "models/kafka/admin_call.h"

namespace topicscope::kafka {

Result<std::vector<Acl>> describeAcls(const AdminCall& call);
Result<> createAcl(const AdminCall& call, const Acl& acl);
/// Deletes exactly this rule, and no rule that it merely covers.
Result<> deleteAcl(const AdminCall& call, const Acl& acl);

} // namespace topicscope::kafka
