#include "models/kafka/native_reader.h"

#include "models/base/clock.h"
#include "models/base/format.h"
#include "models/kafka/errors.h"
#include "models/kafka/metadata_call.h"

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
    ReadCall(const SharedClient& client, const std::vector<OffsetRange>& ranges, const ReadListener& listener,
             const std::stop_token& stop)
        : m_client(client), m_ranges(ranges), m_listener(listener), m_stop(stop),
          m_queue(rd_kafka_queue_new(client.get()))
    {
        QStringList topics;
        std::ranges::transform(ranges, std::back_inserter(topics), &OffsetRange::topic);
        topics.removeDuplicates();
        m_topicIds = topicIds(topics).value_or(QHash<QString, QString>());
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
            rd_kafka_poll(m_client.get(), 0);
            if (std::exchange(m_advanced, false)) {
                lastProgress = Clock::now();
            } else if (Clock::now() - lastProgress > stallLimit) {
                giveUpOnBoundedRanges();
            }
            for (const Place& place : std::exchange(m_toRestart, {})) {
                recoverPosition(place, m_fetches[place]);
            }
            endFinishedRanges();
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
        /// The first offset that has been neither delivered nor reported as lost.
        std::int64_t next = 0;
        /// Set while the fetch's messages are ignored: it has ended, or is about to end or to start anew.
        bool halted = false;
        std::optional<std::int64_t> lastCorruptBatch;
    };

    [[nodiscard]] Result<QHash<QString, QString>> topicIds(const QStringList& topics) const
    {
        return requestTopicIds({m_client, 5s, m_stop}, topics);
    }

    /// A range is whole only if its topic is still the one in which it began.
    void endFinishedRanges()
    {
        QStringList topics;
        for (const Place& place : m_finished) {
            topics.append(m_ranges[m_fetches[place].range].topic);
        }
        topics.removeDuplicates();
        const auto ids = topics.isEmpty() ? QHash<QString, QString>() : topicIds(topics);
        for (const Place& place : std::exchange(m_finished, {})) {
            Fetch& fetch = m_fetches[place];
            const OffsetRange& range = m_ranges[fetch.range];
            const QString expected = range.log.topicId.isEmpty() ? m_topicIds.value(range.topic) : range.log.topicId;
            if (expected.isEmpty() || (ids && ids->value(range.topic) == expected)) {
                end(place, fetch, {});
            } else if (!m_stop.stop_requested()) {
                end(place, fetch, ids ? topicRecreated() : Failure(ids.error()));
            }
        }
    }

    void halt(const Place& place, Fetch& fetch, std::vector<Place>& list)
    {
        fetch.halted = true;
        list.push_back(place);
    }

    /// Finds out why an offset was out of range, and fetches again. The position never moves back.
    void recoverPosition(const Place& place, Fetch& fetch)
    {
        const OffsetRange& range = m_ranges[fetch.range];
        std::int64_t start = 0;
        std::int64_t last = 0;
        constexpr int timeoutMs = 2000;
        const bool known =
            rd_kafka_query_watermark_offsets(m_client.get(), qUtf8Printable(range.topic), range.partition, &start,
                                             &last, timeoutMs) == RD_KAFKA_RESP_ERR_NO_ERROR;
        if (known && last < fetch.next) {
            end(place, fetch, logTruncated(last));
            return;
        }
        if (known && start > fetch.next) {
            m_listener.lost(fetch.range, deletedOffsets(fetch.next, std::min(start, range.to)));
            fetch.next = start;
        }
        if (fetch.next >= range.to) {
            halt(place, fetch, m_finished);
            return;
        }
        rd_kafka_consume_stop(place.first, place.second);
        rd_kafka_consume_start_queue(place.first, place.second, fetch.next, m_queue.get());
        fetch.halted = false;
    }

    void receiveError(const Place& place, Fetch& fetch, const rd_kafka_message_t& message)
    {
        const OffsetRange& range = m_ranges[fetch.range];
        const QString text = rd_kafka_message_errstr(&message);
        if (message.err == RD_KAFKA_RESP_ERR__BAD_MSG || message.err == RD_KAFKA_RESP_ERR__BAD_COMPRESSION) {
            // librdkafka skips the batch without saying where it ends, and fetches it again if no other follows.
            if (std::exchange(fetch.lastCorruptBatch, message.offset) == message.offset) {
                ++fetch.next;
                halt(place, fetch, m_toRestart);
            } else if (fetch.next < range.to) {
                m_listener.lost(
                    fetch.range,
                    {ErrorKind::Storage,
                     QString("A corrupt batch was skipped, from offset %1 on.").arg(format::count(fetch.next)), text});
            }
        } else if (message.err == RD_KAFKA_RESP_ERR__LOG_TRUNCATION || text.contains("truncation")) {
            end(place, fetch, logTruncated(fetch.next));
        } else if (message.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
            halt(place, fetch, m_toRestart);
        } else if (const Error error = explain(message.err, qUtf8Printable(text));
                   !error.temporary && !error.isSilence()) {
            end(place, fetch, Failure(withMissingPermission("Read on topic " + range.topic, error)));
        } else {
            m_lastError = error;
        }
    }

    void start(size_t index)
    {
        const OffsetRange& range = m_ranges[index];
        if (range.from >= range.to) {
            m_listener.ended(index, {});
            return;
        }
        TopicHandle& topic = m_topics[range.topic];
        if (!topic) {
            topic.reset(rd_kafka_topic_new(m_client.get(), qUtf8Printable(range.topic), nullptr));
        }
        if (!topic || rd_kafka_consume_start_queue(topic.get(), range.partition, range.from, m_queue.get()) != 0) {
            m_listener.ended(index, Failure(explain(rd_kafka_last_error())));
            return;
        }
        m_fetches[{topic.get(), range.partition}] = {index, range.from};
    }

    void receive(const rd_kafka_message_t& message)
    {
        const auto found = m_fetches.find({message.rkt, message.partition});
        if (m_listenerDone || m_stop.stop_requested() || found == m_fetches.end() || found->second.halted) {
            return;
        }
        auto& [place, fetch] = *found;
        const OffsetRange& range = m_ranges[fetch.range];
        if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
            // The last offset may be a transaction marker or compacted away, so no record need ever arrive for it.
            m_advanced = true;
            fetch.next = std::max(fetch.next, message.offset);
            if (message.offset >= range.to) {
                halt(place, fetch, m_finished);
            } else if (range.to != OffsetRange::endless) {
                end(place, fetch, fail(ErrorKind::NotFound, "The log was truncated during the read."));
            }
        } else if (message.err) {
            receiveError(place, fetch, message);
        } else if (message.offset >= fetch.next) {
            m_advanced = true;
            m_listenerDone = message.offset < range.to && !m_listener.record(fetch.range, view(message));
            fetch.next = message.offset + 1;
            if (fetch.next >= range.to && !m_listenerDone) {
                halt(place, fetch, m_finished);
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
        fetch.halted = true;
        m_ended.push_back(place);
        m_listener.ended(fetch.range, result);
    }

    void giveUpOnBoundedRanges()
    {
        for (auto& [place, fetch] : m_fetches) {
            if (!fetch.halted && m_ranges[fetch.range].to != OffsetRange::endless) {
                end(place, fetch, Failure(m_lastError.value_or(explain(RD_KAFKA_RESP_ERR__TIMED_OUT))));
            }
        }
    }

    SharedClient m_client;
    const std::vector<OffsetRange>& m_ranges;
    const ReadListener& m_listener;
    const std::stop_token& m_stop;
    std::map<QString, TopicHandle> m_topics;
    Queue m_queue;
    std::map<Place, Fetch> m_fetches;
    QHash<QString, QString> m_topicIds;
    std::vector<Place> m_toRestart;
    std::vector<Place> m_finished;
    std::vector<Place> m_ended;
    std::optional<Error> m_lastError;
    std::vector<HeaderView> m_headers;
    bool m_advanced = false;
    bool m_listenerDone = false;
};

class NativeReader : public RecordReader {
public:
    explicit NativeReader(Client client) : m_client(std::move(client)) {}

    void read(const std::vector<OffsetRange>& ranges, const ReadListener& listener,
              const std::stop_token& stop) override
    {
        ReadCall(m_client, ranges, listener, stop).run();
    }

private:
    SharedClient m_client;
};

} // namespace

Result<std::unique_ptr<RecordReader>> createNativeReader(ClientSettings connection, Isolation isolation)
{
    connection.properties.insert(
        {{"enable.auto.commit", "false"},
         {"enable.auto.offset.store", "false"},
         {"enable.partition.eof", "true"},
         {"check.crcs", "true"},
         // librdkafka would otherwise move on, or back, without a word.
         {"auto.offset.reset", "error"},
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
        return std::make_unique<NativeReader>(std::move(client));
    });
}

} // namespace topicscope::kafka
