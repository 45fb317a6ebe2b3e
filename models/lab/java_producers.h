#pragma once

#include "models/cluster/gated_cluster.h"
#include "models/lab/send_plan.h"

namespace topicscope {

/// What a trial with Kafka's Java producer needs besides its plan.
struct JavaRun {
    /// The user's jars. Empty unless the trial uses a class.
    QString classPath;
    /// The producer's settings, without those of the connection.
    QMap<QString, QString> settings;
    QString keyEncoding;
};

/// Sends a plan through Kafka's own producer, in a child JVM that gets the connection's secrets on its standard input.
/// The result must be used on this thread. Blocks.
Result<std::unique_ptr<Sending>> startJavaProducers(const GatedCluster& cluster, const SendPlan& plan,
                                                    const JavaRun& run, const std::stop_token& stop);

} // namespace topicscope
