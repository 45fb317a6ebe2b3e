#pragma once

#include "models/cluster/gated_cluster.h"

namespace topicscope {

/// How much the caller means to send, so that a run that ends early is logged as partial. Empty for an endless run.
struct ProductionGoal {
    std::optional<qint64> records;
    std::optional<double> seconds;
    /// For the log, in place of "Produce to TOPIC".
    QString action;
};

/// The outcome to log for a producer that was handed that many records.
ChangeReport productionReport(const ProducerReport& report, qint64 handedOver, const ProductionGoal& goal,
                              bool stopped);

/// Opens a producer through the gate. The intent is logged now, and the counts when the producer is destroyed. Blocks.
Result<std::unique_ptr<Producer>> openProducer(const GatedCluster& cluster, const QString& topic,
                                               const ProducerSettings& settings, const ProductionGoal& goal,
                                               const std::stop_token& stop);

} // namespace topicscope
