#pragma once

#include "models/lab/workload.h"

#include <QMap>

namespace topicscope {

namespace limits {
constexpr int comparedPartitioners = 12;
/// Producers, Flink subtasks or readers in a prediction.
constexpr int parallelism = 1024;
constexpr int batchBytes = 16 << 20;
constexpr int lingerMs = 60'000;
constexpr int runThreads = 64;
constexpr int runRecords = 50'000'000;
constexpr int runSeconds = 3600;
constexpr qint64 runBytes = 10LL << 30;
constexpr int trials = 48;
} // namespace limits

/// The producers whose routing is predicted.
struct Senders {
    int count = 1;
    /// Absent values take each client's default.
    std::optional<int> batchBytes;
    std::optional<int> lingerMs;

    bool operator==(const Senders&) const = default;
};

struct FlinkSink {
    QString partitioner = "flink-fixed";
    int parallelism = 4;
    /// Whether a keyBy comes before the sink. Otherwise records are dealt to the subtasks in turn.
    bool keyed = false;
    /// How many of the topic's partitions were added after the job started.
    int addedPartitions = 0;
    int brokers = 3;

    bool operator==(const FlinkSink&) const = default;
};

struct Script {
    static const QString example;

    QString source = example;
    /// What the function is given. {key} and {i}, the record's number, are filled in.
    QString value = R"({"id": {i}})";
    /// `name=value, name=value`.
    QString headers;

    bool operator==(const Script&) const = default;
};

struct Readers {
    /// Whose partitions they read; empty for the first of those compared.
    QString partitioner;
    QString assignment = "range";
    int count = 4;
    QString topic = "orders";
    QString consumerName = "consumer";
    /// Flink's; its default if absent.
    std::optional<int> maxParallelism;

    bool operator==(const Readers&) const = default;
};

enum class RunBound { Workload, Records, Seconds };

/// What to send for real. The topic is not part of it: a file never chooses where records go.
struct RunSettings {
    /// Empty for each of those compared.
    QString partitioner;
    bool oneThread = true;
    bool sharedProducer = false;
    bool separateProducers = false;
    int threads = 4;
    /// At the workload's rate; otherwise as fast as possible.
    bool paced = true;
    RunBound bound = RunBound::Workload;
    int records = 1'000'000;
    int seconds = 10;
    /// For each producer setting, the values to try, separated by commas. Each combination is a trial.
    QMap<QString, QString> values{{"batch.size", "1000000"},       {"linger.ms", "5"},
                                  {"batch.num.messages", "10000"}, {"acks", "all"},
                                  {"compression.type", "none"},    {"enable.idempotence", "false"}};

    bool operator==(const RunSettings&) const = default;
};

/// Everything that the lab is asked.
struct Scenario {
    QString title;
    QString notes;
    int partitions = 12;
    Workload workload;
    QStringList partitioners{"java", "librdkafka", "sarama"};
    Senders senders;
    FlinkSink flink;
    Script script;
    Readers readers;
    RunSettings run;
    /// The tab on which the scenario opens.
    QString tab = "compare";
    /// Never saved: opening a scenario must not run its script unasked.
    bool scriptAllowed = true;

    bool operator==(const Scenario&) const = default;
};

inline const QStringList labTabNames{"compare", "key", "flink", "readers", "script", "run"};

} // namespace topicscope
