#pragma once

#include "models/lab/trial.h"

#include <QVariant>

namespace topicscope {

struct LabRun {
    QString topic;
    std::vector<Trial> trials;
    /// Set if the scratch topic could not be removed.
    std::optional<Error> leftover;
};

/// Runs the scenario's trials in sequence, on `existingTopic` or else on a scratch topic, which is removed even after a
/// stop. The caller must have the user's consent to write to an existing topic. Blocks.
Result<LabRun> runLab(const GatedCluster& cluster, Scenario scenario, const QString& existingTopic,
                      const std::function<void(const LabRun&)>& report, const std::stop_token& stop);

/// Fails, with what to do, unless Java and Kafka's jars are at hand. Blocks.
Result<> checkJavaProducer(const QString& userClassPath, const std::stop_token& stop);

/// Returns a trial's settings and measurements in export order. An unknown value is a null QVariant.
QList<std::pair<QString, QVariant>> trialFields(const Trial& trial);
QByteArray trialsCsv(const LabRun& run);
/// Returns CSV with a row for each trial and partition.
QByteArray trialPartitionsCsv(const LabRun& run);

} // namespace topicscope
