#include "models/kafka/range_reader.h"

#include "models/base/clock.h"
#include "models/kafka/errors.h"

#include <map>

namespace topicscope::kafka {
namespace {

using namespace std::chrono_literals;

constexpr auto stallLimit = 15s;

Bytes bytesAt(const void* data, size_t size)
{
    return data ? Bytes(std::string_view(static_cast<const char*>(data), size)) : std::nullopt;
}

/// The state of one call of `RecordReader::read`.
class ReadCall {
public:
    ReadCall(rd_kafka_t* client, const std::vector<OffsetRange>& ranges, const ReadListener& listener,
             const std::stop_token& stop)
        : m_client(client), m_ranges(ranges), m_listener(listener), m_stop(stop), m_queue(rd_kafka_queue_new(client))
    {
        for (size_t index = 0; index < ranges.size(); ++index) {
            start(index);
        }
    }

    ~ReadCall()
    {
        for (const auto& [place, fetch] : m_fetches) {
            rd_kafka_consume_stop(place.first, place.second);
        }
    }

    void run()
    {
        for (auto lastProgress = Clock::now(); !m_fetches.empty() && !m_listenerDone && !m_stop.stop_requested();) {
            // This call drains the queue under one lock, whereas the other consume calls lock it for each record.
            rd_kafka_consume_callback_queue(
                m_queue.get(), 50,
                [](rd_kafka_message_t* message, void* self) { static_cast<ReadCall*>(self)->receive(*message); }, this);
            rd_kafka_poll(m_client, 0);
            if (std::exchange(m_advanced, false)) {
                lastProgress = Clock::now();
            } else if (Clock::now() - lastProgress > stallLimit) {
                giveUpOnBoundedRanges();
            }
            for (const Place& place : std::exchange(m_ended, {})) {
                rd_kafka_consume_stop(place.first, place.second);
                m_fetches.erase(place);
            }
        }
    }

private:
    using Place = std::pair<rd_kafka_topic_t*, int>;

    struct Fetch {
        size_t range = 0;
        bool ended = false;
        std::optional<Error> lastError;
    };

    void start(size_t index)
    {
        const OffsetRange& range = m_ranges[index];
        if (range.from >= range.to) {
            m_listener.ended(index, {});
            return;
        }
        TopicHandle& topic = m_topics[range.topic];
        if (!topic) {
            topic.reset(rd_kafka_topic_new(m_client, qUtf8Printable(range.topic), nullptr));
        }
        if (!topic || rd_kafka_consume_start_queue(topic.get(), range.partition, range.from, m_queue.get()) != 0) {
            m_listener.ended(index, Failure(explain(rd_kafka_last_error())));
            return;
        }
        m_fetches[{topic.get(), range.partition}] = {index};
    }

    void receive(const rd_kafka_message_t& message)
    {
        const auto found = m_fetches.find({message.rkt, message.partition});
        if (m_listenerDone || m_stop.stop_requested() || found == m_fetches.end() || found->second.ended) {
            return;
        }
        auto& [place, fetch] = *found;
        const OffsetRange& range = m_ranges[fetch.range];
        if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
            // The last offset may be a transaction marker or compacted away, so no record need ever arrive for it.
            m_advanced = true;
            if (message.offset >= range.to) {
                end(place, fetch, {});
            } else if (range.to != OffsetRange::endless) {
                end(place, fetch, fail(ErrorKind::NotFound, "The log became shorter while it was read."));
            }
        } else if (message.err) {
            const Error error = withMissingPermission("Read on topic " + range.topic,
                                                      explain(message.err, rd_kafka_message_errstr(&message)));
            fetch.lastError = error;
            if (error.kind == ErrorKind::NotAuthorized || error.kind == ErrorKind::NotFound) {
                end(place, fetch, Failure(error));
            }
        } else {
            m_advanced = true;
            m_listenerDone = message.offset < range.to && !m_listener.record(fetch.range, view(message));
            if (message.offset >= range.to - 1) {
                end(place, fetch, {});
            }
        }
    }

    RecordView view(const rd_kafka_message_t& message)
    {
        m_headers.clear();
        if (rd_kafka_headers_t* headers = nullptr;
            rd_kafka_message_headers(&message, &headers) == RD_KAFKA_RESP_ERR_NO_ERROR) {
            const char* name = nullptr;
            const void* value = nullptr;
            size_t size = 0;
            while (rd_kafka_header_get_all(headers, m_headers.size(), &name, &value, &size) ==
                   RD_KAFKA_RESP_ERR_NO_ERROR) {
                m_headers.push_back({name, bytesAt(value, size)});
            }
        }
        return {message.partition,
                message.offset,
                rd_kafka_message_timestamp(&message, nullptr),
                bytesAt(message.key, message.key_len),
                bytesAt(message.payload, message.len),
                m_headers};
    }

    void end(const Place& place, Fetch& fetch, const Result<>& result)
    {
        fetch.ended = true;
        m_ended.push_back(place);
        m_listener.ended(fetch.range, result);
    }

    void giveUpOnBoundedRanges()
    {
        for (auto& [place, fetch] : m_fetches) {
            if (!fetch.ended && m_ranges[fetch.range].to != OffsetRange::endless) {
                end(place, fetch, Failure(fetch.lastError.value_or(explain(RD_KAFKA_RESP_ERR__TIMED_OUT))));
            }
        }
    }

    rd_kafka_t* m_client;
    const std::vector<OffsetRange>& m_ranges;
    const ReadListener& m_listener;
    const std::stop_token& m_stop;
    std::map<QString, TopicHandle> m_topics;
    Queue m_queue;
    std::map<Place, Fetch> m_fetches;
    std::vector<Place> m_ended;
    std::vector<HeaderView> m_headers;
    bool m_advanced = false;
    bool m_listenerDone = false;
};

class KafkaReader : public RecordReader {
public:
    explicit KafkaReader(Client client) : m_client(std::move(client)) {}

    void read(const std::vector<OffsetRange>& ranges, const ReadListener& listener,
              const std::stop_token& stop) override
    {
        ReadCall(m_client.get(), ranges, listener, stop).run();
    }

private:
    Client m_client;
};

} // namespace

Result<std::unique_ptr<RecordReader>> createReader(ClientSettings connection, Isolation isolation)
{
    connection.properties.insert(
        {{"enable.auto.commit", "false"},
         {"enable.auto.offset.store", "false"},
         {"enable.partition.eof", "true"},
         // If retention deletes records before they are read, continue with the oldest that remain.
         {"auto.offset.reset", "earliest"},
         {"isolation.level", isolation == Isolation::Committed ? "read_committed" : "read_uncommitted"},
         {"fetch.wait.max.ms", "20"},
         // A small queue that is refilled at once keeps memory flat, and the records in the processor's cache.
         {"queued.max.messages.kbytes", "4096"},
         {"fetch.max.bytes", "4194304"},
         {"fetch.queue.backoff.ms", "1"},
         {"receive.message.max.bytes", "268435456"},
         // Otherwise librdkafka waits half a minute for a topic that is deleted during a read.
         {"topic.metadata.propagation.max.ms", "3000"}});
    return createClient(RD_KAFKA_CONSUMER, connection).map([](Client client) -> std::unique_ptr<RecordReader> {
        return std::make_unique<KafkaReader>(std::move(client));
    });
}

} // namespace topicscope::kafka
