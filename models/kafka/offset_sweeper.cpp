#include "models/kafka/offset_sweeper.h"

#include "models/kafka/admin_call.h"
#include "models/kafka/errors.h"

#include <map>

namespace topicscope::kafka {

using namespace std::chrono_literals;

namespace {

constexpr int partitionsPerCall = 250;
/// A broker handles calls one at a time anyway, and each waiting call holds memory in the client.
constexpr int callsPerLeader = 12;
// Long enough for a slow broker. A sweep does not wait this long: it ends at its own deadline.
constexpr auto callTimeout = 4s;

std::int64_t specOf(LogPosition position)
{
    if (const auto* time = std::get_if<AtTime>(&position)) {
        return std::max<std::int64_t>(time->ms, 0);
    }
    return std::get<LogEnd>(position) == LogEnd::Start ? RD_KAFKA_OFFSET_SPEC_EARLIEST : RD_KAFKA_OFFSET_SPEC_LATEST;
}

} // namespace

OffsetSweeper::OffsetSweeper(rd_kafka_t* client, const Metadata& metadata, LogPosition position,
                             std::function<QString()> firstTopic)
    : m_client(client), m_position(position), m_firstTopic(std::move(firstTopic))
{
    OffsetSweeper::retarget(metadata);
}

QHash<QByteArray, QHash<int, Clock::time_point>> OffsetSweeper::lastAsked() const
{
    QHash<QByteArray, QHash<int, Clock::time_point>> times;
    for (const Chunk& chunk : m_chunks) {
        for (const auto& row : std::span(chunk.partitions->elems, chunk.partitions->cnt)) {
            times[row.topic][row.partition] = chunk.sent;
        }
    }
    return times;
}

void OffsetSweeper::retarget(const Metadata& metadata)
{
    const auto asked = lastAsked();
    // Replies that are still on their way point at the old chunks, so they are dropped with their queue.
    m_replies.reset(rd_kafka_queue_new(m_client));
    m_chunks.clear();
    m_partitionCount = 0;
    m_inFlight = 0;
    m_inFlightTo.clear();

    std::map<int, size_t> openChunkOfLeader;
    for (const Topic& topic : metadata.topics) {
        const QByteArray name = topic.name.toUtf8();
        const auto askedOfTopic = asked.value(name);
        for (const Partition& partition : topic.partitions) {
            const size_t index = m_partitionCount++;
            // Asking for a leaderless partition would evict its topic from librdkafka's cache on every sweep.
            if (!partition.leader) {
                continue;
            }
            const auto [open, isNew] = openChunkOfLeader.try_emplace(*partition.leader);
            if (isNew || m_chunks[open->second].partitions->cnt == partitionsPerCall) {
                open->second = m_chunks.size();
                m_chunks.push_back({PartitionList(rd_kafka_topic_partition_list_new(0)), {}, *partition.leader});
            }
            Chunk& chunk = m_chunks[open->second];
            rd_kafka_topic_partition_list_add(chunk.partitions.get(), name.constData(), partition.id)->offset =
                specOf(m_position);
            // A chunk is as overdue as the partition in it that has waited longest.
            const Clock::time_point sent = askedOfTopic.value(partition.id);
            chunk.sent = chunk.positions.empty() ? sent : std::min(chunk.sent, sent);
            chunk.positions.push_back(index);
        }
    }
}

std::map<int, std::vector<OffsetSweeper::Chunk*>> OffsetSweeper::due()
{
    const QByteArray firstTopic = m_firstTopic().toUtf8();
    std::vector<std::pair<Clock::time_point, Chunk*>> ranked;
    for (Chunk& chunk : m_chunks) {
        const auto* list = chunk.partitions.get();
        if (!chunk.inFlight) {
            const bool onScreen = firstTopic >= list->elems[0].topic && firstTopic <= list->elems[list->cnt - 1].topic;
            ranked.emplace_back(onScreen ? Clock::time_point::min() : chunk.sent, &chunk);
        }
    }
    std::ranges::sort(ranked, std::greater());
    std::map<int, std::vector<Chunk*>> queues;
    for (const auto& [rank, chunk] : ranked) {
        queues[chunk->leader].push_back(chunk);
    }
    return queues;
}

std::vector<OffsetReading> OffsetSweeper::sweep(Clock::time_point deadline, std::stop_token stop)
{
    std::vector<OffsetReading> readings(m_partitionCount);
    const Options options = AdminCall{m_client, callTimeout}.options();
    if (const auto* end = std::get_if<LogEnd>(&m_position); end && *end == LogEnd::Stable) {
        rd_kafka_AdminOptions_set_isolation_level(options.get(), RD_KAFKA_ISOLATION_LEVEL_READ_COMMITTED);
    }
    auto queues = due();
    const auto sendDueChunks = [&](int leader) {
        for (auto& queue = queues[leader];
             !queue.empty() && m_inFlightTo[leader] < callsPerLeader && Clock::now() < deadline; queue.pop_back()) {
            Chunk& chunk = *queue.back();
            rd_kafka_AdminOptions_set_opaque(options.get(), &chunk);
            rd_kafka_ListOffsets(m_client, chunk.partitions.get(), options.get(), m_replies.get());
            chunk.inFlight = true;
            chunk.sent = Clock::now();
            ++m_inFlight;
            ++m_inFlightTo[leader];
        }
    };
    m_began = Clock::now();
    for (const auto& [leader, queue] : queues) {
        sendDueChunks(leader);
    }
    while (m_inFlight > 0) {
        const Event event = nextEvent(m_replies.get(), deadline, stop);
        if (!event) {
            break;
        }
        sendDueChunks(collect(event.get(), readings));
    }
    return readings;
}

int OffsetSweeper::collect(rd_kafka_event_t* event, std::vector<OffsetReading>& readings)
{
    const auto now = Clock::now();
    auto& chunk = *static_cast<Chunk*>(rd_kafka_event_opaque(event));
    chunk.inFlight = false;
    --m_inFlight;
    --m_inFlightTo[chunk.leader];
    if (const auto code = rd_kafka_event_error(event)) {
        const auto error = std::make_shared<const Error>(explain(code, rd_kafka_event_error_string(event)));
        for (const size_t position : chunk.positions) {
            // librdkafka's text for no answer blames the whole cluster, although only this leader was asked.
            readings[position].error = error->isSilence() ? nullptr : error;
        }
        return chunk.leader;
    }
    // Includes the time that the chunk waited to be sent.
    const auto seconds = static_cast<float>(toSeconds(now - std::min(chunk.sent, m_began)));
    // Rows come back in the order asked. An unreachable leader's rows have no error, only a negative offset.
    const auto rows = items(event, rd_kafka_ListOffsets_result_infos);
    for (size_t i = 0; i < rows.size() && i < chunk.positions.size(); ++i) {
        const auto* row = rd_kafka_ListOffsetsResultInfo_topic_partition(rows[i]);
        if (!row->err && row->offset >= 0) {
            readings[chunk.positions[i]] = {.offset = row->offset, .time = now, .seconds = seconds};
        } else if (!row->err && row->offset == -1 && std::holds_alternative<AtTime>(m_position)) {
            readings[chunk.positions[i]] = {pastLastRecord, now};
        } else if (const Error error = explain(row->err); row->err && !error.isSilence()) {
            readings[chunk.positions[i]].error = std::make_shared<const Error>(
                withMissingPermission(QString("Describe on topic %1").arg(row->topic), error));
        }
    }
    return chunk.leader;
}

} // namespace topicscope::kafka
