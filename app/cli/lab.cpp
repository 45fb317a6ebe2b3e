#include "app/cli/class_arguments.h"
#include "app/cli/command.h"
#include "models/base/task.h"
#include "models/lab/analysis.h"
#include "models/lab/lab_run.h"
#include "models/lab/scenario_file.h"
#include "models/tables/lab_tables.h"

#include <QCoreApplication>
#include <QFileInfo>

#include <cstdio>
#include <span>

namespace topicscope::cli {
namespace {

struct Output {
    bool json = false;
    bool summary = false;
};

QStringList exampleNames()
{
    QStringList names;
    for (const QString& path : exampleScenarios()) {
        names.append(QFileInfo(path).completeBaseName());
    }
    return names;
}

struct Arguments {
    ConnectionArguments connection;
    QString scenario;
    bool run = false;
    std::optional<QString> topic;
    bool allowScript = false;
    ClassArguments javaClass;
    bool javaProducer = false;
    bool emulate = false;
    bool byBytes = false;
    Output output;
};

/// `observed` is empty without a run, and `bytes` unless the scenario weighs by bytes.
void printPartitions(QJsonObject line, const std::vector<std::int64_t>& predicted,
                     const std::vector<std::int64_t>& observed, const Output& output,
                     const std::vector<std::int64_t>& bytes = {})
{
    if (!output.json) {
        printLine(QString("  PARTITION   PREDICTED") + (observed.empty() ? "" : "    OBSERVED") +
                  (bytes.empty() ? "" : "       BYTES"));
    }
    for (size_t i = 0; i < predicted.size(); ++i) {
        const bool known = i < observed.size() && observed[i] != unknownOffset;
        if (output.json) {
            line["partition"] = static_cast<int>(i);
            line["predicted"] = qint64{predicted[i]};
            line["observed"] = known ? QJsonValue(qint64{observed[i]}) : QJsonValue();
            if (!bytes.empty()) {
                line["predicted_bytes"] = qint64{bytes[i]};
            }
            printJson(line);
        } else {
            const QString count = known ? QString::number(observed[i]) : "unknown";
            printLine(QString("%1%2%3")
                          .arg(i, 11)
                          .arg(predicted[i], 12)
                          .arg(observed.empty() ? "" : count.rightJustified(12)) +
                      (bytes.empty() ? "" : QString::number(bytes[i]).rightJustified(12)));
        }
    }
}

int printPredictions(const Scenario& scenario, const Output& output)
{
    const auto analysis = analyse(scenario);
    if (!analysis) {
        return reportFailure(analysis.error());
    }
    for (const QString& note : analysis->keys->notes()) {
        printMessage("Note: " + note);
    }
    if (!output.json) {
        printLine(describeKeys(*analysis->keys));
    }
    int exitCode = Success;
    for (const auto& [partitioner, result] : analysis->compared) {
        if (!result) {
            exitCode = reportFailure(result.error());
            continue;
        }
        const Prediction& prediction = **result;
        const Load load = Load::of(prediction.loads);
        if (!output.json) {
            printLine(QString("%1: %2, %3%4")
                          .arg(partitioner->name(), spreadText(load), orderCell(prediction).text,
                               prediction.simulated ? " (simulated)" : ""));
        } else if (output.summary) {
            printJson({{"partitioner", partitioner->id},
                       {"simulated", prediction.simulated},
                       {"skew", load.skew()},
                       {"idle", load.idle},
                       {"order", keyOrderName(prediction.order)},
                       {"unordered_share", prediction.unorderedShare}});
        }
        if (!output.summary) {
            printPartitions({{"partitioner", partitioner->id}, {"simulated", prediction.simulated}}, prediction.counts,
                            {}, output, scenario.weighByBytes ? prediction.loads : std::vector<std::int64_t>());
        }
    }
    for (const Disagreement& pair : analysis->disagreements) {
        if (!output.json && pair.share > 0 && pair.example.isEmpty()) {
            printLine(
                QString("Neither %1 nor %2 keeps every key in one partition.").arg(pair.first->id, pair.second->id));
        } else if (!output.json && !std::isnan(pair.share)) {
            printLine(QString("%1 and %2 disagree on %3 of the keys.")
                          .arg(pair.first->id, pair.second->id, format::percent(pair.share)));
        }
    }
    return exitCode;
}

int printRun(const LabRun& run, const Output& output)
{
    int exitCode = run.leftover ? reportFailure(*run.leftover) : Success;
    const auto columns = trialColumns();
    for (int number = 1; const Trial& trial : run.trials) {
        QJsonObject line{
            {"trial", number}, {"partitioner", trial.plan.partitioner->id}, {"simulated", trial.simulated}};
        if (!output.json) {
            QStringList figures;
            for (const auto& column : std::span(columns).subspan(2)) {
                figures.append(column.title + ' ' + column.cell({trial, number}).text);
            }
            printLine(QString("%1: %2\n  %3\n  %4")
                          .arg(trial.plan.label, trialVerdict(trial).text, routingNote(trial), figures.join(" · ")));
        } else if (output.summary) {
            for (const auto& [name, value] : trialFields(trial)) {
                line[name] = QJsonValue::fromVariant(value);
            }
            printJson(line);
        }
        if (!output.summary && !trial.observed.empty()) {
            printPartitions(line, trial.sending.predicted, trial.observed, output);
        }
        std::fflush(stdout);
        if (const auto problem = trialProblem(trial)) {
            exitCode = reportFailure(*problem);
        }
        exitCode = trial.phase == Trial::Phase::Done ? exitCode : Failed;
        ++number;
    }
    return exitCode;
}

int runScenario(const Arguments& given, const Scenario& scenario, const Output& output)
{
    if (const auto plans = planTrials(scenario); !plans) {
        return reportFailure(plans.error());
    }
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    // An interrupt stops the run in order, so that the scratch topic is still removed.
    return runInterruptibly([&](const std::stop_token& stop) {
        bool announced = false;
        const auto announce = [&](const LabRun& run) {
            if (!std::exchange(announced, true)) {
                printMessage(
                    QString("Running %1 on %2.").arg(format::counted(std::ssize(run.trials), "trial"), run.topic));
            }
        };
        const auto run = runLab(connection->cluster, scenario, connection->cluster->fullName(given.topic.value_or("")),
                                announce, stop);
        return run ? printRun(*run, output) : reportFailure(run.error());
    });
}

int run(const Arguments& given)
{
    const QString& name = given.scenario;
    if (name.isEmpty()) {
        return reportWrongUsage("Name a scenario file, or an example: " + exampleNames().join(", ") + '.');
    }
    if (given.topic && given.topic->isEmpty()) {
        return reportWrongUsage("--topic takes a name.");
    }
    const auto example = QFileInfo::exists(name) ? -1 : exampleNames().indexOf(name);
    auto scenario = loadScenario(example < 0 ? name : exampleScenarios()[example]);
    if (!scenario) {
        if (example < 0 && !QFileInfo::exists(name)) {
            scenario.error().advice =
                "Name a scenario file, or one of the examples: " + exampleNames().join(", ") + '.';
        }
        return reportFailure(scenario.error());
    }
    scenario->scriptAllowed |= given.allowScript;
    scenario->weighByBytes |= given.byBytes;
    scenario->run.javaProducer =
        (scenario->run.javaProducer || given.javaProducer || given.javaClass.given()) && !given.emulate;
    given.javaClass.applyTo(scenario->javaClass);
    if (given.javaClass.given() && scenario->javaClass.name.trimmed().isEmpty()) {
        return reportWrongUsage("The scenario names no class, so --class-path needs --partitioner-class.");
    }
    if (given.javaClass.namesClass() && std::ranges::none_of(scenario->partitioners, [](const QString& id) {
            return (*findPartitioner(id))->fromJar;
        })) {
        // In a scenario about a Flink sink, the class gets the sink's parallelism.
        const bool flink = scenario->partitioners.value(0).startsWith("flink-");
        scenario->partitioners = QStringList{flink ? "flink-class" : "class"};
        scenario->run.partitioner.clear();
    }
    return given.run ? runScenario(given, *scenario, given.output) : printPredictions(*scenario, given.output);
}
} // namespace

Run lab(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    Options::once(options.text("scenario", "scenario", given->scenario,
                               "A file saved by the lab, or an example: " + exampleNames().join(", ") + '.'));
    given->connection.declare(options);
    auto* runFlag =
        options.flag("--run", given->run, "Send the records to a scratch topic, read them back, and delete the topic.");
    Options::needs(options.text("--topic", "name", given->topic,
                                "With --run: write to this existing topic instead. The records stay there."),
                   runFlag);
    options.flag("--allow-script", given->allowScript, "Run the scenario's JavaScript partitioner.");
    given->javaClass.declare(options);
    auto* javaProducer = options.flag("--java-producer", given->javaProducer,
                                      "With --run: use Kafka's real Java producer for the Java partitioners.");
    Options::needs(javaProducer, runFlag);
    Options::exclusive(
        {javaProducer,
         options.flag("--emulate", given->emulate,
                      "Emulate the Java partitioners, even if the scenario asks for the real producer.")});
    options.flag("--by-bytes", given->byBytes, "Weigh predicted loads by bytes, not by records.");
    options.flag("--summary", given->output.summary,
                 "Print a line for each partitioner or trial, not for each partition.");
    options.flag("--json", given->output.json, "Print JSON Lines.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
