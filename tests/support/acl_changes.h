#pragma once

#include "models/admin/access_plans.h"

namespace topicscope::test {

inline Result<> applied(const GatedCluster& cluster, Result<Batch> batch)
{
    return batch.and_then([&](Batch& planned) { return planned.applyWhole(cluster.gate(), {}); });
}

inline Result<> addAcl(const GatedCluster& cluster, const Acl& acl)
{
    return applied(cluster, planAclChanges(cluster, {acl}, {}, {}));
}

inline Result<> deleteAcl(const GatedCluster& cluster, const Acl& acl)
{
    return applied(cluster, planAclChanges(cluster, {}, {acl}, {}));
}

} // namespace topicscope::test
