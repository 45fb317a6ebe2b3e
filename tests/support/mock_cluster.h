#pragma once

#include "models/base/task.h"
#include "models/kafka/native.h"
#include "models/workspace/connection.h"
#include "tests/support/programs.h"

#include <QTcpSocket>

#include <librdkafka/rdkafka_mock.h>

#include <thread>

namespace topicscope::test {

/// librdkafka's mock cluster, on loopback: for injected faults and for scale only.
class MockCluster {
public:
    explicit MockCluster(int brokers)
        : m_client(must(kafka::createClient(RD_KAFKA_PRODUCER, {}))),
          m_cluster(rd_kafka_mock_cluster_new(m_client.get(), brokers))
    {
    }

    [[nodiscard]] rd_kafka_mock_cluster_t* get() const { return m_cluster.get(); }
    [[nodiscard]] QString address() const { return rd_kafka_mock_cluster_bootstraps(get()); }

    /// Named topic-0 and so on. The mock can miss a command's wake-up and then sleeps for a second, unless a socket
    /// wakes it, so one keeps knocking.
    void createTopics(int count, int partitions) const
    {
        const std::jthread knocker(
            [port = address().section(',', 0, 0).section(':', 1).toUShort()](const std::stop_token& stop) {
                while (sleepUntil(Clock::now() + std::chrono::milliseconds(5), stop)) {
                    QTcpSocket socket;
                    socket.connectToHost(QHostAddress::LocalHost, port);
                    socket.waitForConnected();
                }
            });
        for (int i = 0; i < count; ++i) {
            rd_kafka_mock_topic_create(get(), qPrintable(QString("topic-%1").arg(i)), partitions, 1);
        }
    }

private:
    kafka::Client m_client;
    Owned<rd_kafka_mock_cluster_t, rd_kafka_mock_cluster_destroy> m_cluster;
};

} // namespace topicscope::test
