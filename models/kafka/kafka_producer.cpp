#include "models/kafka/kafka_producer.h"

#include "models/base/clock.h"
#include "models/kafka/admin_call.h"
#include "models/kafka/errors.h"
#include "models/kafka/metadata_call.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <bit>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace topicscope::kafka {

using namespace std::chrono_literals;

namespace {

constexpr auto statisticsInterval = 200ms;

/// librdkafka reads a null pointer as a null value, and an empty view may hold a null pointer.
char* dataOf(Bytes bytes)
{
    if (!bytes) {
        return nullptr;
    }
    return const_cast<char*>(bytes->empty() ? "" : std::to_address(bytes->begin()));
}

size_t sizeOf(Bytes bytes)
{
    return bytes ? bytes->size() : 0;
}

/// librdkafka hands a pointer back with each record's outcome. It is never followed, so it can carry the number.
void* opaqueOf(const OutgoingRecord& record)
{
    return std::bit_cast<void*>(static_cast<std::intptr_t>(record.number));
}

const QString idempotencePermission = "IdempotentWrite on the cluster";

class KafkaProducer : public Producer {
public:
    KafkaProducer(SharedClient client, TopicHandle topic, bool measuring)
        : m_client(std::move(client)), m_topic(std::move(topic)), m_measuring(measuring),
          m_events(rd_kafka_queue_get_main(m_client.get())), m_listener([this](std::stop_token stop) { listen(stop); })
    {
    }

    ~KafkaProducer() override { discardQueued(); }

    bool send(const OutgoingRecord& record, const std::stop_token& stop) override
    {
        while (const auto code = enqueue(record)) {
            std::unique_lock lock(m_mutex);
            if (code != RD_KAFKA_RESP_ERR__QUEUE_FULL) {
                m_report.addFailure(refusal(code), record.number);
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
                // Wait briefly for the requests in flight, so that their records' real outcomes are counted.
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

    ProducerReport finalReport() override
    {
        std::unique_lock lock(m_mutex);
        if (m_measuring) {
            const auto finished = Clock::now();
            m_progressed.wait_for(lock, statisticsInterval * 4, [&] { return m_lastStatistics > finished; });
        }
        return m_report;
    }

private:
    [[nodiscard]] Error refusal(rd_kafka_resp_err_t code) const
    {
        // An idempotent producer that is refused a producer id reports only a purged queue.
        if (const auto fatal = rd_kafka_fatal_error(m_client.get(), nullptr, 0);
            fatal && (code == RD_KAFKA_RESP_ERR__PURGE_QUEUE || code == RD_KAFKA_RESP_ERR__FATAL)) {
            code = fatal;
        }
        if (code == RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED) {
            return withMissingPermission(idempotencePermission, explain(code));
        }
        return withMissingPermission(QString("Write on topic %1").arg(rd_kafka_topic_name(m_topic.get())),
                                     explain(code));
    }

    /// `mayBeStored` is false only for a record that no broker has seen, or that a broker has refused.
    [[nodiscard]] Error deliveryError(rd_kafka_resp_err_t code, bool mayBeStored) const
    {
        // A record that waits for a retry is purged as unsent, but its first attempt may have been stored.
        Error error =
            refusal(code == RD_KAFKA_RESP_ERR__PURGE_QUEUE && mayBeStored ? RD_KAFKA_RESP_ERR__PURGE_INFLIGHT : code);
        if (code == RD_KAFKA_RESP_ERR__MSG_TIMED_OUT && !mayBeStored) {
            error.summary = "No broker accepted the record in time.";
            error.beforeSending = true;
        }
        // A refusal of the retry says nothing about the first attempt.
        error.inconclusive |= mayBeStored && error.kind == ErrorKind::NotAuthorized;
        return error;
    }

    rd_kafka_resp_err_t enqueue(const OutgoingRecord& record)
    {
        const int partition = record.partition.value_or(RD_KAFKA_PARTITION_UA);
        if (record.headers.empty() && !record.timestamp) {
            return rd_kafka_produce(m_topic.get(), partition, RD_KAFKA_MSG_F_COPY, dataOf(record.value),
                                    sizeOf(record.value), dataOf(record.key), sizeOf(record.key), opaqueOf(record)) == 0
                       ? RD_KAFKA_RESP_ERR_NO_ERROR
                       : rd_kafka_last_error();
        }
        Owned<rd_kafka_headers_t, rd_kafka_headers_destroy> headers(rd_kafka_headers_new(record.headers.size()));
        for (const HeaderView& header : record.headers) {
            rd_kafka_header_add(headers.get(), dataOf(header.name), std::ssize(header.name), dataOf(header.value),
                                static_cast<ssize_t>(sizeOf(header.value)));
        }
        const auto code = rd_kafka_producev(
            m_client.get(), RD_KAFKA_V_RKT(m_topic.get()), RD_KAFKA_V_PARTITION(partition),
            RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY), RD_KAFKA_V_KEY(dataOf(record.key), sizeOf(record.key)),
            RD_KAFKA_V_VALUE(dataOf(record.value), sizeOf(record.value)),
            RD_KAFKA_V_TIMESTAMP(record.timestamp.value_or(0)), RD_KAFKA_V_HEADERS(headers.get()),
            RD_KAFKA_V_OPAQUE(opaqueOf(record)), RD_KAFKA_V_END);
        if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
            // The record owns the headers now.
            std::ignore = headers.release();
        }
        return code;
    }

    void discardQueued() { rd_kafka_purge(m_client.get(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT); }

    void listen(const std::stop_token& stop)
    {
        while (!stop.stop_requested()) {
            if (Event event = nextEvent(m_events.get(), Clock::now() + 1h, stop)) {
                if (rd_kafka_event_type(event.get()) == RD_KAFKA_EVENT_DR) {
                    countBatch(event.get());
                } else if (rd_kafka_event_type(event.get()) == RD_KAFKA_EVENT_STATS) {
                    countTraffic(QJsonDocument::fromJson(rd_kafka_event_stats(event.get()))["brokers"].toObject());
                }
                // Destroying the event frees its records' space in the queue.
                event.reset();
                m_progressed.notify_all();
            }
        }
    }

    /// librdkafka reports each batch as one event.
    void countBatch(rd_kafka_event_t* event)
    {
        const std::scoped_lock lock(m_mutex);
        const std::int64_t deliveredBefore = m_report.delivered;
        std::map<std::pair<rd_kafka_resp_err_t, bool>, Error> errors;
        while (const rd_kafka_message_t* message = rd_kafka_event_message_next(event)) {
            if (message->err) {
                const std::pair cause(message->err,
                                      rd_kafka_message_status(message) != RD_KAFKA_MSG_STATUS_NOT_PERSISTED);
                if (!errors.contains(cause)) {
                    errors[cause] = deliveryError(cause.first, cause.second);
                }
                m_report.addFailure(errors[cause], std::bit_cast<std::intptr_t>(message->_private));
            } else {
                ++m_report.delivered;
                m_report.lastOffset = message->offset;
                m_report.latency.add(rd_kafka_message_latency(message));
            }
        }
        m_report.batches += m_report.delivered > deliveredBefore ? 1 : 0;
    }

    void countTraffic(const QJsonObject& brokers)
    {
        std::int64_t requests = 0;
        int connections = 0;
        for (const QJsonValue broker : brokers) {
            requests += broker["req"]["Produce"].toInteger();
            connections += broker["source"] == "learned" && broker["state"] == "UP" ? 1 : 0;
        }
        const std::scoped_lock lock(m_mutex);
        m_report.requests = std::max(m_report.requests, requests);
        m_report.connections = std::max(m_report.connections, connections);
        m_lastStatistics = Clock::now();
    }

    SharedClient m_client;
    TopicHandle m_topic;
    bool m_measuring;
    Queue m_events;
    mutable std::mutex m_mutex;
    std::condition_variable m_progressed;
    ProducerReport m_report;
    Clock::time_point m_lastStatistics;
    std::jthread m_listener;
};

} // namespace

bool refusesIdempotence(const Error& error)
{
    return error.kind == ErrorKind::NotAuthorized && error.summary.contains(idempotencePermission);
}

Result<std::unique_ptr<Producer>> createProducer(ClientSettings connection, const QString& topic,
                                                 const ProducerSettings& settings, const std::stop_token& stop)
{
    connection.properties.insert({
        {"batch.size", QString::number(settings.batchBytes)},
        {"batch.num.messages", QString::number(settings.batchRecords)},
        {"linger.ms", QString::number(settings.lingerMs)},
        {"acks", QString::number(settings.acks)},
        {"compression.type", settings.compression},
        {"enable.idempotence", settings.idempotence ? "true" : "false"},
        {"message.timeout.ms", QString::number(settings.deliveryTimeoutMs + settings.lingerMs)},
        {"queue.buffering.max.kbytes", "65536"},
        {"message.max.bytes", QString::number(std::max(settings.batchBytes, settings.recordBytes))},
        {"statistics.interval.ms", QString::number(settings.measure ? statisticsInterval.count() : 0)},
    });
    if (!settings.partitioner.isEmpty()) {
        connection.properties.insert("partitioner", settings.partitioner);
    }
    auto client = createClient(RD_KAFKA_PRODUCER, connection, RD_KAFKA_EVENT_DR | RD_KAFKA_EVENT_STATS);
    if (!client) {
        return Failure(client.error());
    }
    const SharedClient shared = std::move(*client);
    TopicHandle handle(rd_kafka_topic_new(shared.get(), qUtf8Printable(topic), nullptr));
    if (!handle) {
        return Failure(explain(rd_kafka_last_error()));
    }
    // Records sent before the partitions are known are all routed in one burst, which would distort a sticky rule.
    if (const auto metadata = requestMetadata(shared, topic, 5s, stop); !metadata) {
        return Failure(metadata.error());
    }
    return std::make_unique<KafkaProducer>(shared, std::move(handle), settings.measure);
}

} // namespace topicscope::kafka
