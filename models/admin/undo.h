#pragma once

#include "models/cluster/batch.h"
#include "models/cluster/gated_cluster.h"

namespace topicscope {

/// Fails, with the reason, unless the logged change can be undone on the gate's cluster. Does not block.
Result<> checkUndoable(const Gate& gate, const Activity& change);

/// Previews putting back the configs, policies, quotas, ACLs or offsets that a logged change replaced. A value that
/// has changed again since is marked as risky. Changes nothing, and blocks.
Result<Batch> planUndo(const GatedCluster& cluster, const Activity& change, const std::stop_token& stop);

} // namespace topicscope
