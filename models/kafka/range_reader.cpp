#include "models/kafka/range_reader.h"

#include "models/cluster/clock.h"
#include "models/kafka/errors.h"

#include <QScopeGuard>

#include <unordered_map>

namespace topicscope::kafka {

using namespace std::chrono_literals;

namespace {

using Message = Owned<rd_kafka_message_t, rd_kafka_message_destroy>;

constexpr auto stallLimit = 15s;

std::optional<std::string_view> bytesAt(const void* data, size_t size)
{
    return data ? std::optional(std::string_view(static_cast<const char*>(data), size)) : std::nullopt;
}

/// `ends` holds the partitions that are being fetched, and loses each as it is finished.
Result<> drain(rd_kafka_topic_t* topic, rd_kafka_queue_t* queue, std::unordered_map<int, std::int64_t>& ends,
               const RecordVisitor& visit, const std::stop_token& stop)
{
    Error lastError = explain(RD_KAFKA_RESP_ERR__TIMED_OUT);
    std::optional<Clock::time_point> stalledSince;
    while (!ends.empty()) {
        if (stop.stop_requested()) {
            return cancelled();
        }
        const Message message(rd_kafka_consume_queue(queue, 50));
        if (!message || (message->err && message->err != RD_KAFKA_RESP_ERR__PARTITION_EOF)) {
            lastError = message ? explain(message->err, rd_kafka_message_errstr(message.get())) : lastError;
            stalledSince = stalledSince.value_or(Clock::now());
            if (lastError.kind == ErrorKind::NotAuthorized || Clock::now() - *stalledSince > stallLimit) {
                return Failure(lastError);
            }
            continue;
        }
        stalledSince.reset();
        const auto end = ends.find(message->partition);
        if (end == ends.end()) {
            continue;
        }
        if (!message->err && message->offset < end->second &&
            !visit({message->partition, message->offset, rd_kafka_message_timestamp(message.get(), nullptr),
                    bytesAt(message->key, message->key_len), bytesAt(message->payload, message->len)})) {
            break;
        }
        // The last offset may be a transaction marker or compacted away, so the end of the log finishes a range too.
        if (message->err || message->offset + 1 >= end->second) {
            rd_kafka_consume_stop(topic, end->first);
            ends.erase(end);
        }
    }
    return {};
}

} // namespace

Result<> readRanges(Properties connection, const QString& topic, const std::vector<OffsetRange>& ranges,
                    const RecordVisitor& visit, const std::stop_token& stop)
{
    connection.insert({{"enable.auto.commit", "false"},
                       {"enable.auto.offset.store", "false"},
                       {"enable.partition.eof", "true"},
                       {"auto.offset.reset", "earliest"},
                       // The level at which end offsets are read.
                       {"isolation.level", "read_uncommitted"},
                       {"fetch.wait.max.ms", "20"},
                       {"fetch.queue.backoff.ms", "10"}});
    const auto client = createClient(RD_KAFKA_CONSUMER, connection);
    if (!client) {
        return Failure(client.error());
    }
    const TopicHandle handle(rd_kafka_topic_new(client->get(), qUtf8Printable(topic), nullptr));
    if (!handle) {
        return Failure(explain(rd_kafka_last_error()));
    }
    const Queue queue(rd_kafka_queue_new(client->get()));
    std::unordered_map<int, std::int64_t> ends;
    const auto stopFetching = qScopeGuard([&] {
        for (const auto& [partition, end] : ends) {
            rd_kafka_consume_stop(handle.get(), partition);
        }
    });
    for (const OffsetRange& range : ranges) {
        if (range.from >= range.to) {
            continue;
        }
        if (rd_kafka_consume_start_queue(handle.get(), range.partition, range.from, queue.get()) != 0) {
            return Failure(explain(rd_kafka_last_error()));
        }
        ends[range.partition] = range.to;
    }
    return drain(handle.get(), queue.get(), ends, visit, stop);
}

} // namespace topicscope::kafka
