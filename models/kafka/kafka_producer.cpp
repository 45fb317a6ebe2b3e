#include "models/kafka/kafka_producer.h"

#include "models/cluster/clock.h"
#include "models/kafka/admin_call.h"
#include "models/kafka/errors.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace topicscope::kafka {

using namespace std::chrono_literals;

namespace {

class KafkaProducer : public Producer {
public:
    KafkaProducer(Client client, TopicHandle topic)
        : m_client(std::move(client)), m_topic(std::move(topic)), m_events(rd_kafka_queue_get_main(m_client.get())),
          m_listener([this](std::stop_token stop) { listen(stop); })
    {
    }

    ~KafkaProducer() override { discardQueued(); }

    bool send(const OutgoingRecord& record, const std::stop_token& stop) override
    {
        // librdkafka takes a null pointer for a null key, and an empty view may hold one.
        const char* key = !record.key ? nullptr : record.key->empty() ? "" : record.key->data();
        while (rd_kafka_produce(m_topic.get(), record.partition.value_or(RD_KAFKA_PARTITION_UA), RD_KAFKA_MSG_F_COPY,
                                const_cast<char*>(record.value.data()), record.value.size(), key,
                                record.key ? record.key->size() : 0, nullptr) != 0) {
            const auto code = rd_kafka_last_error();
            std::unique_lock lock(m_mutex);
            if (code != RD_KAFKA_RESP_ERR__QUEUE_FULL) {
                m_report.addFailures(explain(code), 1);
                return true;
            }
            m_progressed.wait_for(lock, 10ms);
            if (stop.stop_requested()) {
                return false;
            }
        }
        return true;
    }

    void finish(std::stop_token stop) override
    {
        while (rd_kafka_flush(m_client.get(), 20) == RD_KAFKA_RESP_ERR__TIMED_OUT) {
            if (stop.stop_requested()) {
                // A moment for the requests in flight, so that their records are counted as what they became.
                rd_kafka_purge(m_client.get(), RD_KAFKA_PURGE_F_QUEUE);
                rd_kafka_flush(m_client.get(), 300);
                discardQueued();
                rd_kafka_flush(m_client.get(), 1000);
                return;
            }
        }
    }

    [[nodiscard]] ProducerReport report() const override
    {
        const std::scoped_lock lock(m_mutex);
        return m_report;
    }

private:
    void discardQueued() { rd_kafka_purge(m_client.get(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT); }

    void listen(const std::stop_token& stop)
    {
        while (!stop.stop_requested()) {
            if (Event event = nextEvent(m_events.get(), Clock::now() + 1h, stop)) {
                if (rd_kafka_event_type(event.get()) == RD_KAFKA_EVENT_DR) {
                    countBatch(event.get());
                }
                // Destroying the event is what frees its records' room in the queue.
                event.reset();
                m_progressed.notify_all();
            }
        }
    }

    void countBatch(rd_kafka_event_t* event)
    {
        std::int64_t delivered = 0;
        QMap<rd_kafka_resp_err_t, std::int64_t> failed;
        while (const rd_kafka_message_t* message = rd_kafka_event_message_next(event)) {
            ++(message->err ? failed[message->err] : delivered);
        }
        const std::scoped_lock lock(m_mutex);
        m_report.delivered += delivered;
        for (const auto& [code, count] : failed.asKeyValueRange()) {
            m_report.addFailures(explain(code), count);
        }
    }

    Client m_client;
    TopicHandle m_topic;
    Queue m_events;
    mutable std::mutex m_mutex;
    std::condition_variable m_progressed;
    ProducerReport m_report;
    std::jthread m_listener;
};

} // namespace

Result<std::unique_ptr<Producer>> createProducer(Properties connection, const QString& topic,
                                                 const ProducerSettings& settings)
{
    connection.insert({
        {"batch.size", QString::number(settings.batchBytes)},
        {"batch.num.messages", QString::number(settings.batchRecords)},
        {"linger.ms", QString::number(settings.lingerMs)},
        {"acks", QString::number(settings.acks)},
        {"compression.type", settings.compression},
        {"enable.idempotence", settings.idempotence ? "true" : "false"},
        {"message.timeout.ms", QString::number(15'000 + settings.lingerMs)},
        {"queue.buffering.max.kbytes", "65536"},
    });
    if (!settings.partitioner.isEmpty()) {
        connection.insert("partitioner", settings.partitioner);
    }
    auto client = createClient(RD_KAFKA_PRODUCER, connection, RD_KAFKA_EVENT_DR);
    if (!client) {
        return Failure(client.error());
    }
    TopicHandle handle(rd_kafka_topic_new(client->get(), qUtf8Printable(topic), nullptr));
    if (!handle) {
        return Failure(explain(rd_kafka_last_error()));
    }
    // Records sent before the partitions are known are all routed in one burst, which would distort a sticky rule.
    const rd_kafka_metadata_t* metadata = nullptr;
    if (const auto code = rd_kafka_metadata(client->get(), 0, handle.get(), &metadata, 5000)) {
        return Failure(explain(code));
    }
    rd_kafka_metadata_destroy(metadata);
    return std::make_unique<KafkaProducer>(std::move(*client), std::move(handle));
}

} // namespace topicscope::kafka
