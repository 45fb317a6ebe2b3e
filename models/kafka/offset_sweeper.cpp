#include "models/kafka/offset_sweeper.h"

#include "models/kafka/admin_call.h"

#include <map>

namespace topicscope::kafka {

using namespace std::chrono_literals;

namespace {

constexpr int partitionsPerCall = 250;
// Long enough for a slow broker. Nothing waits for it: a sweep ends at its own deadline.
constexpr auto callTimeout = 4s;

std::int64_t specOf(LogPosition position)
{
    if (const auto* time = std::get_if<AtTime>(&position)) {
        return std::max<std::int64_t>(time->ms, 0);
    }
    return std::get<LogEnd>(position) == LogEnd::Start ? RD_KAFKA_OFFSET_SPEC_EARLIEST : RD_KAFKA_OFFSET_SPEC_LATEST;
}

} // namespace

OffsetSweeper::OffsetSweeper(rd_kafka_t* client, const Metadata& metadata, LogPosition position)
    : m_client(client), m_position(position), m_replies(rd_kafka_queue_new(client))
{
    std::map<int, size_t> openChunkOfLeader;
    for (const Topic& topic : metadata.topics) {
        const QByteArray name = topic.name.toUtf8();
        for (const Partition& partition : topic.partitions) {
            const size_t index = m_partitionCount++;
            // Asking for a leaderless partition would evict its topic from librdkafka's cache on every sweep.
            if (!partition.leader) {
                continue;
            }
            const auto [open, isNew] = openChunkOfLeader.try_emplace(*partition.leader);
            if (isNew || m_chunks[open->second].partitions->cnt == partitionsPerCall) {
                open->second = m_chunks.size();
                m_chunks.push_back({PartitionList(rd_kafka_topic_partition_list_new(0))});
            }
            Chunk& chunk = m_chunks[open->second];
            rd_kafka_topic_partition_list_add(chunk.partitions.get(), name.constData(), partition.id)->offset =
                specOf(position);
            chunk.positions.push_back(index);
        }
    }
}

std::vector<OffsetReading> OffsetSweeper::sweep(Clock::time_point deadline, std::stop_token stop)
{
    std::vector<OffsetReading> readings(m_partitionCount);
    const Options options = AdminCall{m_client, callTimeout}.options();
    if (const auto* end = std::get_if<LogEnd>(&m_position); end && *end == LogEnd::Stable) {
        rd_kafka_AdminOptions_set_isolation_level(options.get(), RD_KAFKA_ISOLATION_LEVEL_READ_COMMITTED);
    }
    for (Chunk& chunk : m_chunks) {
        if (!chunk.inFlight) {
            rd_kafka_AdminOptions_set_opaque(options.get(), &chunk);
            rd_kafka_ListOffsets(m_client, chunk.partitions.get(), options.get(), m_replies.get());
            chunk.inFlight = true;
            ++m_inFlight;
        }
    }
    while (m_inFlight > 0) {
        const Event event = nextEvent(m_replies.get(), deadline, stop);
        if (!event) {
            break;
        }
        collect(event.get(), readings);
    }
    return readings;
}

void OffsetSweeper::collect(rd_kafka_event_t* event, std::vector<OffsetReading>& readings)
{
    const auto now = Clock::now();
    auto& chunk = *static_cast<Chunk*>(rd_kafka_event_opaque(event));
    chunk.inFlight = false;
    --m_inFlight;
    if (rd_kafka_event_error(event)) {
        return;
    }
    // Rows come back in the order asked. An unreachable leader's rows have no error, only a negative offset.
    const auto rows = items(event, rd_kafka_ListOffsets_result_infos);
    for (size_t i = 0; i < rows.size() && i < chunk.positions.size(); ++i) {
        const auto* row = rd_kafka_ListOffsetsResultInfo_topic_partition(rows[i]);
        if (!row->err && row->offset >= 0) {
            readings[chunk.positions[i]] = {row->offset, now};
        } else if (!row->err && row->offset == -1 && std::holds_alternative<AtTime>(m_position)) {
            readings[chunk.positions[i]] = {pastLastRecord, now};
        }
    }
}

} // namespace topicscope::kafka
