#pragma once

#include "models/kafka/native.h"
#include "tests/support/brokers.h"

#include <thread>

/// Real clients, straight through librdkafka, whose pace a test can change while they run.
namespace topicscope::test {

class PacedWriter {
public:
    explicit PacedWriter(const Brokers& brokers);

    /// Records a second for each partition.
    void setRates(const QString& topic, const std::vector<int>& rates);

private:
    void write(const std::stop_token& stop);

    kafka::Client m_client;
    std::mutex m_mutex;
    std::map<QString, std::vector<int>> m_rates;
    std::jthread m_thread;
};

struct ConsumerHabits {
    int recordsPerSecond = 100'000;
    int commitMs = 1000;
    /// Reads these partitions without joining the group, as Flink does.
    std::vector<int> assigned;
};

/// Reads committed records from the beginning.
class PacedConsumer {
public:
    PacedConsumer(const Brokers& brokers, const QString& group, QString topic, const ConsumerHabits& habits = {});

    void setRate(int recordsPerSecond) { m_rate = recordsPerSecond; }
    /// -1 reads every partition again. Returns once it has taken effect.
    void stallOn(int partition);

private:
    void read(const std::stop_token& stop);

    kafka::Client m_client;
    QString m_topic;
    std::atomic<int> m_rate;
    std::atomic<int> m_stalled = -1;
    std::atomic<int> m_paused = -1;
    std::jthread m_thread;
};

/// Writes a transactional batch to partition 0 that no coordinator knows of. The brokers must have been started with
/// transaction.partition.verification.enable=false.
void writeHangingTransaction(const Brokers& brokers, const QString& topic, std::int64_t producerId);

} // namespace topicscope::test
