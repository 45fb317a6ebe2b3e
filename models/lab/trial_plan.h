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
    /// What sets it apart from the other trials of its run.
    QString label;
    /// The same without the settings' names.
    QString shortLabel;
    /// What sends its records.
    QString sender;

    [[nodiscard]] QString topologyName() const;
};

/// A producer setting that a run can vary, under librdkafka's name.
struct ProducerOption {
    QString name;
    QString accepts;
    /// Returns false for a value that it does not accept.
    bool (*apply)(ProducerSettings&, const QString& value);
};

const std::vector<ProducerOption>& producerOptions();

/// Every combination that the scenario asks for.
Result<std::vector<TrialPlan>> planTrials(const Scenario& scenario, const ProducerTraits& producer = {});
/// The setting under which that back end's own producer routes so. Empty where it has to be emulated.
QString nativeRouting(const Partitioner& partitioner, const ProducerTraits& producer);

} // namespace topicscope
