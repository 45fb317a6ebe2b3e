#include "models/kafka/offset_lookup.h"

#include "models/kafka/admin_call.h"
#include "models/kafka/errors.h"

namespace topicscope::kafka {
namespace {

/// Long enough for a slow broker. A sweep does not wait this long: it ends at its own deadline.
constexpr std::chrono::seconds lookupPatience{5};
/// librdkafka has no name for it.
constexpr std::int64_t earliestLocalSpec = -4;

std::int64_t specOf(LogPosition position)
{
    if (const auto* time = std::get_if<AtTime>(&position)) {
        return std::max<std::int64_t>(time->ms, 0);
    }
    if (std::get<LogEnd>(position) == LogEnd::LocalStart) {
        return earliestLocalSpec;
    }
    return std::get<LogEnd>(position) == LogEnd::Start ? RD_KAFKA_OFFSET_SPEC_EARLIEST : RD_KAFKA_OFFSET_SPEC_LATEST;
}

bool isStable(LogPosition position)
{
    const auto* end = std::get_if<LogEnd>(&position);
    return end && *end == LogEnd::Stable;
}

/// Brokers may answer in any order, and list the topics that they refuse last.
std::vector<OffsetAnswer::Row> rowsInOrder(const OffsetQuestion& question, const wire::ListOffsetsResponse& reply)
{
    std::unordered_map<std::string_view, std::pair<const OffsetQuestion::Topic*, size_t>> firstRows;
    firstRows.reserve(question.topics.size());
    size_t count = 0;
    for (const auto& topic : question.topics) {
        firstRows[topic.name] = {&topic, count};
        count += topic.partitions.size();
    }
    std::vector<OffsetAnswer::Row> rows(count, {.error = RD_KAFKA_RESP_ERR__TIMED_OUT});
    for (const auto& topic : reply.topics) {
        const auto asked = firstRows.find(topic.name);
        for (size_t i = 0; asked != firstRows.end() && i < topic.partitions.size(); ++i) {
            const auto& row = topic.partitions[i];
            const std::vector<int>& ids = asked->second.first->partitions;
            if (const auto id = std::ranges::lower_bound(ids, row.partitionIndex);
                id != ids.end() && *id == row.partitionIndex) {
                rows[asked->second.second + (id - ids.begin())] = {row.offset, row.leaderEpoch, codeOf(row.errorCode)};
            }
        }
    }
    return rows;
}

class WireLookup : public OffsetLookup {
public:
    WireLookup(wire::SharedWire client, LogPosition position) : m_client(std::move(client)), m_position(position) {}

    [[nodiscard]] Pace pace() const override
    {
        // A lookup by time reads each log's files, and so takes far longer for each partition.
        return {std::holds_alternative<AtTime>(m_position) ? size_t{250} : size_t{1000}, 4};
    }

    void ask(size_t number, const std::shared_ptr<const OffsetQuestion>& question) override
    {
        const auto channel = m_client->channel(question->leader);
        if (!channel) {
            m_answers->push({number, Failure(channel.error()), Clock::now()});
            return;
        }
        wire::ListOffsetsRequest request{.isolationLevel = static_cast<std::int8_t>(isStable(m_position) ? 1 : 0)};
        const std::int64_t spec = specOf(m_position);
        request.topics.reserve(question->topics.size());
        for (const auto& topic : question->topics) {
            auto& partitions = request.topics.emplace_back(wire::ListOffsetsRequest::Topic{topic.name}).partitions;
            partitions.reserve(topic.partitions.size());
            for (const int partition : topic.partitions) {
                partitions.push_back({.partitionIndex = partition, .timestamp = spec});
            }
        }
        (*channel)->post<wire::ListOffsetsRequest>(
            std::move(request), lookupPatience,
            [answers = m_answers, number, question](const wire::ReplyTo<wire::ListOffsetsRequest>& reply) {
                answers->push({number,
                               reply ? Result<std::vector<OffsetAnswer::Row>>(rowsInOrder(*question, *reply))
                                     : Failure(reply.error()),
                               Clock::now()});
            });
    }

    std::optional<OffsetAnswer> next(Clock::time_point deadline, const std::stop_token& stop) override
    {
        return m_answers->pop(deadline, stop);
    }

    void forget() override { m_answers = std::make_shared<wire::Inbox<OffsetAnswer>>(); }

    std::map<std::pair<std::string, int>, int> leaders(const std::vector<std::string>& topics,
                                                       const std::stop_token& stop) override
    {
        std::map<std::pair<std::string, int>, int> found;
        const auto metadata = m_client->metadata(topics, {stop});
        for (size_t i = 0; metadata && i < metadata->topics.size(); ++i) {
            for (const auto& partition : metadata->topics[i].partitions) {
                if (partition.leaderId >= 0) {
                    found[{metadata->topics[i].name, partition.partitionIndex}] = partition.leaderId;
                }
            }
        }
        return found;
    }

private:
    wire::SharedWire m_client;
    LogPosition m_position;
    std::shared_ptr<wire::Inbox<OffsetAnswer>> m_answers = std::make_shared<wire::Inbox<OffsetAnswer>>();
};

class NativeLookup : public OffsetLookup {
public:
    NativeLookup(SharedClient client, LogPosition position)
        : m_client(std::move(client)), m_position(position), m_answers(rd_kafka_queue_new(m_client.get()))
    {
    }

    /// Small, because one ListOffsets call of librdkafka's is quadratic in its partitions.
    [[nodiscard]] Pace pace() const override { return {250, 12}; }

    void ask(size_t number, const std::shared_ptr<const OffsetQuestion>& question) override
    {
        const PartitionList list(rd_kafka_topic_partition_list_new(0));
        for (const auto& topic : question->topics) {
            for (const int partition : topic.partitions) {
                rd_kafka_topic_partition_list_add(list.get(), topic.name.c_str(), partition)->offset =
                    specOf(m_position);
            }
        }
        const Options options = AdminCall{m_client, lookupPatience}.options();
        if (isStable(m_position)) {
            rd_kafka_AdminOptions_set_isolation_level(options.get(), RD_KAFKA_ISOLATION_LEVEL_READ_COMMITTED);
        }
        rd_kafka_AdminOptions_set_opaque(options.get(), std::bit_cast<void*>(number));
        rd_kafka_ListOffsets(m_client.get(), list.get(), options.get(), m_answers.get());
    }

    std::optional<OffsetAnswer> next(Clock::time_point deadline, const std::stop_token& stop) override
    {
        const Event event = nextEvent(m_answers.get(), deadline, stop);
        if (!event) {
            return std::nullopt;
        }
        const auto rows = [&] {
            std::vector<OffsetAnswer::Row> all;
            for (const auto* info : items(event.get(), rd_kafka_ListOffsets_result_infos)) {
                const auto* row = rd_kafka_ListOffsetsResultInfo_topic_partition(info);
                all.push_back({.offset = row->offset, .error = row->err});
            }
            return all;
        };
        return OffsetAnswer{
            reinterpret_cast<size_t>(rd_kafka_event_opaque(event.get())),
            check(rd_kafka_event_error(event.get()), rd_kafka_event_error_string(event.get())).map(rows), Clock::now()};
    }

    void forget() override { m_answers.reset(rd_kafka_queue_new(m_client.get())); }

    std::map<std::pair<std::string, int>, int> leaders(const std::vector<std::string>& /*topics*/,
                                                       const std::stop_token& /*stop*/) override
    {
        return {};
    }

private:
    SharedClient m_client;
    LogPosition m_position;
    Queue m_answers;
};

} // namespace

std::unique_ptr<OffsetLookup> wireOffsetLookup(wire::SharedWire client, LogPosition position)
{
    return std::make_unique<WireLookup>(std::move(client), position);
}

std::unique_ptr<OffsetLookup> nativeOffsetLookup(SharedClient client, LogPosition position)
{
    return std::make_unique<NativeLookup>(std::move(client), position);
}

} // namespace topicscope::kafka
