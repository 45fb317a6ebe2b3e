#include "models/lab/trial_plan.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

template <int ProducerSettings::* field, int least, int most>
bool applyNumber(ProducerSettings& settings, const QString& value)
{
    bool isNumber = false;
    settings.*field = value.toInt(&isNumber);
    return isNumber && settings.*field >= least && settings.*field <= most;
}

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
                const QString brief = label.contains(" · ") ? added.partitioner->id : label.section('=', -1);
                added.shortLabel += (added.shortLabel.isEmpty() ? "" : ", ") + brief;
            }
        }
    }
    plans = std::move(multiplied);
    return {};
}

Result<QStringList> valuesOf(const ProducerOption& option, const RunSettings& run)
{
    QStringList values =
        run.values.value(option.name).toLower().split(QRegularExpression("[,;\\s]+"), Qt::SkipEmptyParts);
    values.removeDuplicates();
    for (const QString& value : values.isEmpty() ? QStringList{""} : values) {
        // "16,384" would otherwise be silently read as 16 and 384.
        const bool grouped = run.values.value(option.name).contains(QRegularExpression(R"((^|[^\d])\d{1,3},\d{3}\b)"));
        if (ProducerSettings scratch; grouped || !option.apply(scratch, value)) {
            return fail(ErrorKind::InvalidInput,
                        QString("%1 takes %2, not '%3'.")
                            .arg(option.name, option.accepts, grouped ? run.values[option.name] : value),
                        {},
                        "Write numbers without separators. To compare values, put a comma and a space between them.");
        }
    }
    return values;
}

} // namespace

QString TrialPlan::topologyName() const
{
    if (topology == Topology::OneThread) {
        return "1 producer";
    }
    if (topology == Topology::SharedProducer) {
        return QString("1 shared by %1 threads").arg(threads);
    }
    return QString("%1 producers").arg(threads);
}

const std::vector<ProducerOption>& producerOptions()
{
    static const std::vector<ProducerOption> all{
        {"batch.size", QString("1 to %1 bytes").arg(limits::batchBytes),
         applyNumber<&ProducerSettings::batchBytes, 1, limits::batchBytes>},
        {"linger.ms", QString("0 to %1").arg(limits::lingerMs),
         applyNumber<&ProducerSettings::lingerMs, 0, limits::lingerMs>},
        {"batch.num.messages", "1 to 1000000", applyNumber<&ProducerSettings::batchRecords, 1, 1'000'000>},
        {"acks", "0, 1 or all",
         [](ProducerSettings& settings, const QString& value) {
             return applyNumber<&ProducerSettings::acks, -1, 1>(settings, value == "all" ? "-1" : value);
         }},
        {"compression.type", "none, gzip, snappy, lz4 or zstd",
         [](ProducerSettings& settings, const QString& value) {
             settings.compression = value;
             return QStringList{"none", "gzip", "snappy", "lz4", "zstd"}.contains(value);
         }},
        {"enable.idempotence", "true or false",
         [](ProducerSettings& settings, const QString& value) {
             settings.idempotence = value == "true";
             return settings.idempotence || value == "false";
         }},
    };
    return all;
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
        return fail(ErrorKind::InvalidInput, chosen.empty() ? "There is no partitioner to run."
                                                            : "Choose at least one arrangement of producers.");
    }

    std::vector<TrialPlan> plans{{.settings = {.measure = true}, .sender = producer.client}};
    auto planned =
        expandPlans(plans, chosen, topologies.size() == 1, [&](TrialPlan& plan, const Partitioner* partitioner) {
            plan.settings.partitioner = nativeRouting(*partitioner, producer);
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
        planned = planned.and_then([&] { return valuesOf(option, run); }).and_then([&](const QStringList& values) {
            return expandPlans(plans, values, false, [&option](TrialPlan& plan, const QString& value) {
                option.apply(plan.settings, value);
                plan.values[option.name] = value;
                return option.name + '=' + value;
            });
        });
    }
    if (planned && std::ranges::all_of(plans, [](const TrialPlan& plan) {
            return plan.settings.idempotence && plan.settings.acks != -1;
        })) {
        return fail(ErrorKind::InvalidInput, "Idempotence needs acks=all.");
    }
    return planned.map([&] { return std::move(plans); });
}

} // namespace topicscope
