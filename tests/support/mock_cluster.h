#pragma once

#include "models/kafka/native.h"
#include "tests/support/programs.h"

#include <librdkafka/rdkafka_mock.h>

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

private:
    kafka::Client m_client;
    Owned<rd_kafka_mock_cluster_t, rd_kafka_mock_cluster_destroy> m_cluster;
};

} // namespace topicscope::test
