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

/// Runs the scenario's trials one after another, on `existingTopic` or else on a scratch topic, which it removes even
/// when stopped. The caller has the user's consent for an existing topic. Blocks.
Result<LabRun> runLab(const GatedCluster& cluster, Scenario scenario, const QString& existingTopic,
                      const std::function<void(const LabRun&)>& report, const std::stop_token& stop);

/// A trial's settings and measurements, in the order of the export. An unknown one is a null variant.
QList<std::pair<QString, QVariant>> trialFields(const Trial& trial);
QByteArray trialsCsv(const LabRun& run);
/// A line for each trial and partition.
QByteArray trialPartitionsCsv(const LabRun& run);

} // namespace topicscope
