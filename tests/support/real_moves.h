#pragma once

#include "models/kafka/native.h"
#include "tests/support/brokers.h"

#include <thread>

namespace topicscope::test {

/// Writes numbered records with acks=all, straight through librdkafka, and remembers those that were acknowledged.
class SteadyWriter {
public:
    SteadyWriter(const Brokers& brokers, const QString& topic);

    /// Stops writing, and reads the topic with kcat. Empty if it has every acknowledged record, and there were some.
    QString losses();

private:
    void write(const std::stop_token& stop);

    const Brokers& m_brokers;
    QString m_topic;
    QSet<QString> m_acknowledged;
    std::jthread m_thread;
};

/// Creates the topic with Kafka's tool, and writes that many records of 10 kB to each partition.
QString filledTopic(const Brokers& brokers, const QString& stem, const QString& assignment, int recordsEach);
/// Each throttle that Kafka's own tool finds on a live broker or on the topic, as "key=value".
QStringList throttlesByKafkaTool(const Brokers& brokers, const QString& topic);
/// By broker and then by "topic-partition", from Kafka's log-dirs tool.
QMap<int, QMap<QString, qint64>> sizesByKafkaTool(const Brokers& brokers);
/// The fullest broker's bytes over the mean, by the same tool.
double skewByKafkaTool(const Brokers& brokers);

} // namespace topicscope::test
