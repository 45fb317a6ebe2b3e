#include "models/base/load.h"
#include "models/lab/sample_producers.h"
#include "tests/bench/comparison.h"
#include "tests/support/brokers.h"

#include <QRegularExpression>

namespace topicscope::bench {

using namespace test;

namespace {

constexpr int records = 3'000'000;
constexpr int valueBytes = 100;
const ProducerSettings settings{.batchBytes = 1'000'000, .lingerMs = 5, .acks = 1, .measure = true};
const QStringList peerSettings{"batch.size=1000000", "linger.ms=5", "acks=1", "enable.idempotence=false"};

/// From connecting to the last acknowledgement.
double sampleProducer(const GatedCluster& cluster, const QString& topic)
{
    const Scenario scenario{.partitions = 6, .workload = {.pattern = KeyPattern::None}};
    const auto keys = must(generateKeys(scenario.workload));
    const SendPlan plan{.topic = topic,
                        .keys = keys,
                        .prediction = must(predict(scenario, "librdkafka", *keys)),
                        .settings = settings,
                        .valueBytes = valueBytes,
                        .maxRecords = records};
    std::unique_ptr<SampleProducers> producers;
    const double connecting = secondsOf([&] { producers = must(SampleProducers::start(cluster, plan)); });
    return connecting + producers->await(Clock::now() + std::chrono::minutes(3), {}).seconds;
}

double kcat(const Brokers& brokers, const QString& topic, const QString& file)
{
    QStringList arguments{"-P", "-t", topic, "-l", file};
    for (const QString& setting : peerSettings) {
        arguments += {"-X", setting};
    }
    return secondsOf([&] { brokers.kcat(arguments); });
}

/// By its own clock, which leaves out the start of the JVM.
double producerPerformance(const Brokers& brokers, const QString& topic)
{
    const QStringList arguments{"--topic",           topic,
                                "--num-records",     QString::number(records),
                                "--record-size",     QString::number(valueBytes),
                                "--throughput",      "-1",
                                "--command-property"};
    const QString summary = brokers.tool("producer-perf-test", arguments + peerSettings).lines().last();
    return records / QRegularExpression(R"(([\d.]+) records/sec)").match(summary).captured(1).toDouble();
}

} // namespace

void producing()
{
    const Brokers brokers({"--brokers", "1"});
    const auto cluster = brokers.connect().cluster;
    const QString file = scratchFile("values", (QByteArray(valueBytes, 'v') + '\n').repeated(records));
    const auto onFreshTopic = [&](const std::function<double(const QString&)>& produce) {
        return [&, produce] {
            const QString name = uniqueName("bench");
            must(createTopic(cluster, {name, 6, 1, {{"file.delete.delay.ms", "0"}}}, {}));
            const Topic topic = must(awaitTopic(*cluster, name, {}));
            const double seconds = produce(name);
            if (Load::of(readOffsets(*cluster, topic, LogEnd::End, {})).sum != records) {
                qFatal("The broker does not hold the records that were timed");
            }
            must(deleteTopic(cluster, name, {}));
            return seconds;
        };
    };
    const auto seconds =
        compare("Produce three million 100-byte records without keys: " + peerSettings.join(", "), records,
                {{"Topicscope's sample producer",
                  onFreshTopic([&](const QString& topic) { return sampleProducer(cluster, topic); })},
                 {"kcat -P", onFreshTopic([&](const QString& topic) { return kcat(brokers, topic, file); })},
                 {"Kafka's ProducerPerformance",
                  onFreshTopic([&](const QString& topic) { return producerPerformance(brokers, topic); })}});
    const double ratio = std::min(seconds[1], seconds[2]) / seconds[0];
    judge(QString("%1× the faster peer").arg(ratio, 0, 'f', 2), "0.9× or more", ratio >= 0.9);
}

} // namespace topicscope::bench
