#pragma once

#include "models/cluster/dialect.h"
#include "models/lab/producer_options.h"
#include "models/routing/partitioner.h"

namespace topicscope {

enum class Topology { OneThread, SharedProducer, SeparateProducers };

/// One combination of a partitioner, an arrangement of producers, and their settings.
struct TrialPlan {
    const Partitioner* partitioner = nullptr;
    Topology topology = Topology::OneThread;
    int threads = 1;
    ProducerSettings settings;
    /// The scenario's value for each producer setting, which is empty for the client's default.
    SettingLists chosen;
    /// The value of each setting that the sending client has.
    SettingLists values;
    /// Names the choices that distinguish this trial from the others in its run.
    QString label;
    /// `label` without the settings' names and the number of threads.
    QString shortLabel;
    /// The name of the client that sends the records.
    QString sender;
    bool realJava = false;
    /// Set if the user's class gave other partitions for the run than for the scenario.
    bool predictedAnew = false;

    /// Whether the sending client picks the partitions itself. Otherwise each record names its predicted partition.
    [[nodiscard]] bool native() const { return !settings.partitioner.isEmpty(); }
    [[nodiscard]] QString topologyName() const;
};

/// Returns a plan for every combination that the scenario asks for.
Result<std::vector<TrialPlan>> planTrials(const Scenario& scenario, const ProducerTraits& producer = {});
/// Returns the setting that makes the back end's own producer route like `partitioner`. Empty if the partitioner must
/// be emulated.
QString nativeRouting(const Partitioner& partitioner, const ProducerTraits& producer);

} // namespace topicscope
