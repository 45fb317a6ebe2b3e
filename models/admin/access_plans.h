#pragma once

#include "models/cluster/batch.h"
#include "models/cluster/gated_cluster.h"

/// Previews of changes to ACLs and SCRAM users. Each changes nothing, and blocks.
namespace topicscope {

Result<Batch> planAclChanges(const GatedCluster& cluster, const std::vector<Acl>& toAdd,
                             const std::vector<Acl>& toDelete, const std::stop_token& stop);

/// Creates the credential, or replaces its password. The password is neither shown nor logged.
Result<Batch> planPassword(const GatedCluster& cluster, const ScramCredential& credential, const QString& password,
                           const std::stop_token& stop);
Result<Batch> planCredentialDeletion(const GatedCluster& cluster, const std::vector<ScramCredential>& credentials,
                                     const std::stop_token& stop);

/// The value of an ACL in an `Edit`, on the side where the rule exists.
inline const QString aclPresent = "present";

} // namespace topicscope
