#pragma once

#include "models/cluster/dialect.h"
#include "models/cluster/producer.h"
#include "models/lab/scenario.h"
#include "models/routing/partitioner.h"

namespace topicscope {

enum class Topology { OneThread, SharedProducer, SeparateProducers };

/// One combination of a partitioner, an arrangement of producers, and their settings.
struct TrialPlan {
    const Partitioner* partitioner = nullptr;
    Topology topology = Topology::OneThread;
    int threads = 1;
    ProducerSettings settings;
    /// The value of each producer setting.
    QMap<QString, QString> values;
    /// Names the choices that distinguish this trial from the others in its run.
    QString label;
    /// `label` without the settings' names.
    QString shortLabel;
    /// The name of the client that sends the records.
    QString sender;

    [[nodiscard]] QString topologyName() const;
};

/// A producer setting that a run can vary, under librdkafka's name.
struct ProducerOption {
    QString name;
    QString accepts;
    /// Returns false for an invalid value.
    bool (*apply)(ProducerSettings&, const QString& value);
};

const std::vector<ProducerOption>& producerOptions();

/// Returns a plan for every combination that the scenario asks for.
Result<std::vector<TrialPlan>> planTrials(const Scenario& scenario, const ProducerTraits& producer = {});
/// Returns the setting that makes the back end's own producer route like `partitioner`. Empty if the partitioner must
/// be emulated.
QString nativeRouting(const Partitioner& partitioner, const ProducerTraits& producer);

} // namespace topicscope
