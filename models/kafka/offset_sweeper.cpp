#include "models/kafka/offset_sweeper.h"

#include "models/kafka/errors.h"

namespace topicscope::kafka {

OffsetSweeper::OffsetSweeper(std::unique_ptr<OffsetLookup> lookup, const Metadata& metadata, LogPosition position,
                             std::function<QString()> firstTopic)
    : m_lookup(std::move(lookup)), m_byTime(std::holds_alternative<AtTime>(position)),
      m_firstTopic(std::move(firstTopic))
{
    OffsetSweeper::retarget(metadata);
}

void OffsetSweeper::noteTimesAsked()
{
    std::vector<Clock::time_point> times(m_partitionCount);
    for (const Chunk& chunk : m_chunks) {
        for (const size_t position : chunk.positions) {
            times[position] = chunk.sent;
        }
    }
    auto time = times.begin();
    for (TopicTargets& topic : m_topics) {
        for (Target& target : topic.targets) {
            target.lastAsked = *time++;
        }
    }
}

void OffsetSweeper::retarget(const Metadata& metadata)
{
    noteTimesAsked();
    std::unordered_map<std::string, std::vector<Target>> previous;
    for (TopicTargets& topic : std::exchange(m_topics, {})) {
        previous[topic.name] = std::move(topic.targets);
    }
    for (const Topic& topic : metadata.topics) {
        TopicTargets& added = m_topics.emplace_back(TopicTargets{topic.name.toStdString()});
        const std::vector<Target>& before = previous[added.name];
        added.targets.reserve(topic.partitions.size());
        for (const Partition& partition : topic.partitions) {
            const auto same = std::ranges::lower_bound(before, partition.id, {}, &Target::partition);
            added.targets.push_back({partition.id, partition.leader.value_or(-1),
                                     same == before.end() ? Clock::time_point() : same->lastAsked});
        }
    }
    buildChunks();
}

void OffsetSweeper::buildChunks()
{
    // Answers that are still on their way belong to the old chunks.
    m_lookup->forget();
    m_chunks.clear();
    m_partitionCount = 0;
    m_inFlight = 0;
    m_inFlightTo.clear();

    const size_t partitionsPerCall = m_lookup->pace().partitionsPerCall;
    std::map<int, size_t> openChunkOfLeader;
    for (const TopicTargets& topic : m_topics) {
        for (const Target& target : topic.targets) {
            const size_t position = m_partitionCount++;
            if (target.leader < 0) {
                continue;
            }
            const auto [open, isNew] = openChunkOfLeader.try_emplace(target.leader);
            if (isNew || m_chunks[open->second].positions.size() == partitionsPerCall) {
                open->second = m_chunks.size();
                m_chunks.push_back({.question = std::make_shared<OffsetQuestion>(OffsetQuestion{target.leader}),
                                    .sent = target.lastAsked});
            }
            Chunk& chunk = m_chunks[open->second];
            auto& topics = chunk.question->topics;
            if (topics.empty() || topics.back().name != topic.name) {
                topics.push_back({topic.name});
            }
            topics.back().partitions.push_back(target.partition);
            // A chunk is as overdue as the partition in it that has waited longest.
            chunk.sent = std::min(chunk.sent, target.lastAsked);
            chunk.positions.push_back(position);
        }
    }
}

std::map<int, std::vector<size_t>> OffsetSweeper::due(const std::vector<OffsetReading>& readings)
{
    const std::string firstTopic = m_firstTopic().toStdString();
    std::vector<std::pair<Clock::time_point, size_t>> ranked;
    for (size_t number = 0; number < m_chunks.size(); ++number) {
        const Chunk& chunk = m_chunks[number];
        const auto& topics = chunk.question->topics;
        if (!chunk.inFlight &&
            std::ranges::any_of(chunk.positions, [&](size_t at) { return readings[at].offset == unknownOffset; })) {
            const bool onScreen = firstTopic >= topics.front().name && firstTopic <= topics.back().name;
            ranked.emplace_back(onScreen ? Clock::time_point::min() : chunk.sent, number);
        }
    }
    std::ranges::sort(ranked, std::greater());
    std::map<int, std::vector<size_t>> queues;
    for (const auto& [rank, number] : ranked) {
        queues[m_chunks[number].question->leader].push_back(number);
    }
    return queues;
}

std::vector<OffsetReading> OffsetSweeper::sweep(Clock::time_point deadline, std::stop_token stop)
{
    std::vector<OffsetReading> readings(m_partitionCount);
    m_began = Clock::now();
    m_misrouted.clear();
    askAndCollect(readings, deadline, stop);
    if (!m_misrouted.empty() && Clock::now() < deadline && followLeaders(stop)) {
        askAndCollect(readings, deadline, stop);
    }
    return readings;
}

void OffsetSweeper::askAndCollect(std::vector<OffsetReading>& readings, Clock::time_point deadline,
                                  const std::stop_token& stop)
{
    const int callsPerLeader = m_lookup->pace().callsPerLeader;
    auto queues = due(readings);
    const auto sendDueChunks = [&](int leader) {
        for (auto& queue = queues[leader];
             !queue.empty() && m_inFlightTo[leader] < callsPerLeader && Clock::now() < deadline; queue.pop_back()) {
            Chunk& chunk = m_chunks[queue.back()];
            chunk.inFlight = true;
            chunk.sent = Clock::now();
            ++m_inFlight;
            ++m_inFlightTo[leader];
            m_lookup->ask(queue.back(), chunk.question);
        }
    };
    for (const auto& [leader, queue] : queues) {
        sendDueChunks(leader);
    }
    while (const auto answer = m_inFlight > 0 ? m_lookup->next(deadline, stop) : std::nullopt) {
        collect(*answer, readings);
        sendDueChunks(m_chunks[answer->question].question->leader);
    }
}

void OffsetSweeper::collect(const OffsetAnswer& answer, std::vector<OffsetReading>& readings)
{
    Chunk& chunk = m_chunks[answer.question];
    chunk.inFlight = false;
    --m_inFlight;
    --m_inFlightTo[chunk.question->leader];
    if (!answer.rows) {
        const auto error = std::make_shared<const Error>(answer.rows.error());
        for (const size_t position : chunk.positions) {
            // The text for no answer blames the whole cluster, although only this leader was asked.
            readings[position].error = error->isSilence() ? nullptr : error;
        }
        for (size_t i = 0; error->kind == ErrorKind::Unreachable && i < chunk.question->topics.size(); ++i) {
            m_misrouted.insert(chunk.question->topics[i].name);
        }
        return;
    }
    // Includes the time that the chunk waited to be sent.
    const auto seconds = static_cast<float>(toSeconds(answer.time - std::min(chunk.sent, m_began)));
    size_t next = 0;
    for (const auto& topic : chunk.question->topics) {
        const size_t end = std::min(next + topic.partitions.size(), answer.rows->size());
        for (; next < end; ++next) {
            const OffsetAnswer::Row& row = (*answer.rows)[next];
            OffsetReading& reading = readings[chunk.positions[next]];
            // librdkafka gives an unreachable leader's rows no error, only a negative offset.
            if (!row.error && row.offset >= 0) {
                reading = {
                    .offset = row.offset, .time = answer.time, .seconds = seconds, .leaderEpoch = row.leaderEpoch};
            } else if (!row.error && row.offset == -1 && m_byTime) {
                reading = {pastLastRecord, answer.time};
            } else if (const Error error = explain(row.error); row.error && !error.isSilence()) {
                reading.error = std::make_shared<const Error>(
                    withMissingPermission("Describe on topic " + QString::fromStdString(topic.name), error));
                if (error.temporary) {
                    m_misrouted.insert(topic.name);
                }
            }
        }
    }
}

bool OffsetSweeper::followLeaders(const std::stop_token& stop)
{
    const auto leaders = m_lookup->leaders({m_misrouted.begin(), m_misrouted.end()}, stop);
    bool changed = false;
    for (TopicTargets& topic : m_topics) {
        for (Target& target : m_misrouted.contains(topic.name) ? std::span(topic.targets) : std::span<Target>()) {
            if (const auto found = leaders.find({topic.name, target.partition}); found != leaders.end()) {
                changed |= std::exchange(target.leader, found->second) != found->second;
            }
        }
    }
    if (changed) {
        noteTimesAsked();
        buildChunks();
    }
    return changed;
}

} // namespace topicscope::kafka
