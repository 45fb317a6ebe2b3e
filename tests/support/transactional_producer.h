#pragma once

#include "models/kafka/native.h"
#include "tests/support/programs.h"

namespace topicscope::test {

/// Writes transactions to partition 0, straight through librdkafka.
class TransactionalProducer {
public:
    TransactionalProducer(const QString& servers, const QString& topic)
        : m_client(
              must(kafka::createClient(RD_KAFKA_PRODUCER, {.properties = {{"bootstrap.servers", servers},
                                                                          {"transactional.id", topic},
                                                                          {"transaction.timeout.ms", "600000"}}}))),
          m_topic(rd_kafka_topic_new(m_client.get(), qPrintable(topic), nullptr))
    {
        check(rd_kafka_init_transactions(m_client.get(), timeoutMs));
    }

    void begin(QByteArray value)
    {
        check(rd_kafka_begin_transaction(m_client.get()));
        rd_kafka_produce(m_topic.get(), 0, RD_KAFKA_MSG_F_COPY, value.data(), value.size(), nullptr, 0, nullptr);
        rd_kafka_flush(m_client.get(), timeoutMs);
    }

    void commit() { check(rd_kafka_commit_transaction(m_client.get(), timeoutMs)); }
    void abort() { check(rd_kafka_abort_transaction(m_client.get(), timeoutMs)); }

private:
    static constexpr int timeoutMs = 60'000;

    static void check(const rd_kafka_error_t* error)
    {
        if (error) {
            qFatal("%s", rd_kafka_error_string(error));
        }
    }

    kafka::Client m_client;
    kafka::TopicHandle m_topic;
};

} // namespace topicscope::test
