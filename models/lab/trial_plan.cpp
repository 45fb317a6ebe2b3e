#include "models/lab/trial_plan.h"

namespace topicscope {
namespace {

/// Replaces each plan with a copy for each choice. `apply` applies a choice and returns its label.
template <class Choices, class Apply>
Result<> expandPlans(std::vector<TrialPlan>& plans, const Choices& choices, bool alwaysLabel, const Apply& apply)
{
    if (std::ssize(plans) * std::ssize(choices) > limits::trials) {
        return fail(ErrorKind::InvalidInput, QString("These choices make more than %1 trials.").arg(limits::trials), {},
                    "Every combination is run, so vary fewer things at once.");
    }
    std::vector<TrialPlan> multiplied;
    for (const TrialPlan& plan : plans) {
        for (const auto& choice : choices) {
            TrialPlan& added = multiplied.emplace_back(plan);
            const QString label = apply(added, choice);
            if (alwaysLabel || choices.size() > 1) {
                added.label += (added.label.isEmpty() ? "" : ", ") + label;
                const QString brief =
                    label.contains(" · ") ? added.partitioner->id : label.section('=', -1).section(", ", 0, 0);
                added.shortLabel += (added.shortLabel.isEmpty() ? "" : ", ") + brief;
            }
        }
    }
    plans = std::move(multiplied);
    return {};
}

/// Gives each setting that the scenario leaves blank the default of the client that sends.
void fillInDefaults(TrialPlan& plan, const ProducerTraits& producer)
{
    SettingLists defaults{{"batch.size", "1000000"}, {"linger.ms", "5"},           {"batch.num.messages", "10000"},
                          {"acks", "all"},           {"compression.type", "none"}, {"enable.idempotence", "false"}};
    defaults.insert(producer.optionDefaults);
    if (plan.realJava) {
        const bool allAcks = QStringList{"", "all", "-1"}.contains(plan.chosen.value("acks"));
        defaults.insert({{"batch.size", "16384"}, {"enable.idempotence", allAcks ? "true" : "false"}});
    }
    for (const ProducerOption& option : producerOptions()) {
        if (!producer.unusedOptions.contains(option.name) && !(plan.realJava && option.name == "batch.num.messages")) {
            const QString value = plan.chosen.value(option.name);
            option.apply(plan.settings, plan.values[option.name] = value.isEmpty() ? defaults[option.name] : value);
        }
    }
}

} // namespace

QString TrialPlan::topologyName() const
{
    if (topology == Topology::OneThread) {
        return "1 producer";
    }
    if (topology == Topology::SharedProducer) {
        return QString("Shared producer, %1 threads").arg(threads);
    }
    return QString("%1 producers").arg(threads);
}

QString nativeRouting(const Partitioner& partitioner, const ProducerTraits& producer)
{
    return (*findPartitioner(producer.defaultPartitioner))->family == partitioner.family ? partitioner.native
                                                                                         : QString();
}

Result<std::vector<TrialPlan>> planTrials(const Scenario& scenario, const ProducerTraits& producer)
{
    const RunSettings& run = scenario.run;
    std::vector<const Partitioner*> chosen;
    for (const QString& id : run.partitioner.isEmpty() ? scenario.partitioners : QStringList{run.partitioner}) {
        const auto partitioner = findPartitioner(id);
        if (!partitioner) {
            return Failure(partitioner.error());
        }
        chosen.push_back(*partitioner);
    }
    std::vector<Topology> topologies;
    for (const auto& [wanted, topology] : {std::pair{run.oneThread, Topology::OneThread},
                                           {run.sharedProducer, Topology::SharedProducer},
                                           {run.separateProducers, Topology::SeparateProducers}}) {
        if (wanted) {
            topologies.push_back(topology);
        }
    }
    if (chosen.empty() || topologies.empty()) {
        return fail(ErrorKind::InvalidInput,
                    chosen.empty() ? "There is no partitioner to run." : "Choose at least one producer setup.");
    }

    std::vector<TrialPlan> plans{{.settings = {.measure = true}}};
    auto planned =
        expandPlans(plans, chosen, topologies.size() == 1, [&](TrialPlan& plan, const Partitioner* partitioner) {
            plan.realJava = run.javaProducer && producer.javaProducer &&
                            (partitioner->fromJar || !partitioner->javaSetting.isEmpty());
            plan.sender = plan.realJava ? "Kafka's Java producer" : producer.client;
            plan.settings.partitioner =
                plan.realJava ? partitioner->javaSetting : nativeRouting(*partitioner, producer);
            plan.partitioner = partitioner;
            return partitioner->name();
        }).and_then([&] {
            return expandPlans(plans, topologies, !run.oneThread, [&run](TrialPlan& plan, Topology topology) {
                plan.topology = topology;
                plan.threads = topology == Topology::OneThread ? 1 : run.threads;
                return plan.topologyName();
            });
        });
    for (const ProducerOption& option : producerOptions()) {
        if (producer.unusedOptions.contains(option.name)) {
            continue;
        }
        planned = planned.and_then([&] { return valuesOf(option, scenario.senders.settings); })
                      .and_then([&](const QStringList& values) {
                          return expandPlans(plans, values, false, [&option](TrialPlan& plan, const QString& value) {
                              plan.chosen[option.name] = value;
                              return option.name + '=' + value;
                          });
                      });
    }
    for (TrialPlan& plan : plans) {
        fillInDefaults(plan, producer);
    }
    if (planned && std::ranges::all_of(plans, [](const TrialPlan& plan) {
            return plan.settings.idempotence && plan.settings.acks != -1;
        })) {
        return fail(ErrorKind::InvalidInput, "Idempotence needs acks=all.");
    }
    return planned.map([&] { return std::move(plans); });
}

} // namespace topicscope
