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
/// Of sampled records, with their repeats.
constexpr qint64 scenarioRecordBytes = 1 << 30;
} // namespace limits

/// For each producer setting, the values to try, separated by commas. A blank or absent one is the client's default.
using SettingLists = QMap<QString, QString>;

inline const QStringList producerSettingNames{"batch.size", "linger.ms",        "batch.num.messages",
                                              "acks",       "compression.type", "enable.idempotence"};
/// The settings that decide where keyless records go.
inline const QStringList routingSettingNames{"batch.size", "linger.ms", "compression.type"};

/// The producers, for a prediction and for a run alike.
struct Senders {
    int count = 1;
    /// A prediction takes the first value of each list. A run tries every combination.
    SettingLists settings;
    /// A scenario of version 1 predicted with other settings than it ran. Where it did, these replace `settings` in
    /// predictions.
    SettingLists predictedWith;

    bool operator==(const Senders&) const = default;
};

struct FlinkSink {
    QString partitioner = "flink-fixed";
    int parallelism = 4;
    /// Whether a keyBy comes before the sink. Otherwise records go to the subtasks round-robin.
    bool keyed = false;
    /// How many of the topic's partitions were added after the job started.
    int addedPartitions = 0;
    /// The brokers that lead the partitions. It applies to every Java producer, in Flink or not.
    int brokers = 3;

    bool operator==(const FlinkSink&) const = default;
};

struct Script {
    static const QString example;

    QString source = example;
    /// The record value passed to the script. {key} and {i}, the record's number, are filled in.
    QString value = R"({"id": {i}})";
    /// `name=value, name=value`.
    QString headers;

    bool operator==(const Script&) const = default;
};

/// A Kafka Partitioner, a Flink KafkaPartitioner or a Pulsar MessageRouter in the user's jars.
struct JavaClass {
    /// Jars and folders, separated by colons.
    QString classPath;
    QString name;
    /// Lines of `name=value`, for a Kafka partitioner's `configure`.
    QString configs;
    /// Never saved: opening a scenario must not run its class unasked.
    bool allowed = false;

    bool operator==(const JavaClass&) const = default;
};

struct Readers {
    /// The partitioner whose output is read. Empty means the first compared partitioner.
    QString partitioner;
    QString assignment = "range";
    int count = 4;
    QString topic = "orders";
    QString consumerName = "consumer";
    /// Flink's maximum parallelism. Flink's default applies if absent.
    std::optional<int> maxParallelism;

    bool operator==(const Readers&) const = default;
};

enum class RunBound { Workload, Records, Seconds };

/// Settings for a run with real producers. The topic is left out, so that a scenario file never chooses where records
/// go.
struct RunSettings {
    /// Empty runs every compared partitioner.
    QString partitioner;
    bool oneThread = true;
    bool sharedProducer = false;
    bool separateProducers = false;
    int threads = 4;
    /// Whether to send at the workload's rate. Otherwise records are sent as fast as possible.
    bool paced = true;
    RunBound bound = RunBound::Workload;
    int records = 1'000'000;
    int seconds = 10;
    /// Whether Kafka's own Java producer sends the trials of Java's partitioners. Otherwise they are emulated.
    bool javaProducer = false;

    bool operator==(const RunSettings&) const = default;
};

/// All of the lab's inputs.
struct Scenario {
    QString title;
    QString notes;
    int partitions = 12;
    Workload workload;
    QStringList partitioners{"java", "librdkafka", "sarama"};
    Senders senders;
    FlinkSink flink;
    Script script;
    JavaClass javaClass;
    Readers readers;
    RunSettings run;
    /// Whether loads are shown in bytes, and not in records.
    bool weighByBytes = false;
    /// The tab on which the scenario opens.
    QString tab = "compare";
    /// Never saved: opening a scenario must not run its script unasked.
    bool scriptAllowed = true;

    /// The name that the user's code is given as the topic's.
    [[nodiscard]] QString topicName() const
    {
        return workload.pattern == KeyPattern::Sampled && !workload.sampledTopic.isEmpty() ? workload.sampledTopic
                                                                                           : readers.topic;
    }
    bool operator==(const Scenario&) const = default;
};

inline const QStringList labTabNames{"compare", "rekey", "key", "flink", "readers", "script", "class", "run"};

} // namespace topicscope
