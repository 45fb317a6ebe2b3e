#pragma once

#include "models/cluster/gated_cluster.h"

namespace topicscope {

/// Opens a producer through the gate. The intent is logged now, and the counts when the producer is destroyed.
/// `planned` is how many records the caller means to send, so that a run that ends early is logged as partial. Blocks.
Result<std::unique_ptr<Producer>> openProducer(const GatedCluster& cluster, const QString& topic,
                                               const ProducerSettings& settings, std::optional<qint64> planned,
                                               const std::stop_token& stop);

} // namespace topicscope
