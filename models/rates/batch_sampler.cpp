#include "models/rates/batch_sampler.h"

#include "models/base/load.h"

#include <ranges>

namespace topicscope {

std::vector<OffsetRange> BatchSampler::nextRanges(const Metadata& metadata, const std::vector<LogReading>& logs)
{
    m_topics.removeIf([&](decltype(m_topics)::iterator entry) { return !metadata.find(entry.key()); });
    // Every topic gets one partition read before any topic gets two.
    std::vector<std::pair<std::pair<int, int>, OffsetRange>> waiting;
    auto log = logs.begin();
    for (const Topic& topic : metadata.topics) {
        std::vector<Sampled>& sampled = m_topics[topic.name];
        sampled.resize(topic.partitions.size());
        const bool refused = std::ranges::any_of(sampled, &Sampled::refused);
        int turn = static_cast<int>(std::ranges::count_if(sampled, [](const Sampled& each) { return each.round > 0; }));
        for (int partition = 0; partition < topic.partitionCount(); ++partition, ++log) {
            if (!refused && log->start >= 0 && log->start < log->end && log->end != sampled[partition].end) {
                waiting.emplace_back(
                    std::pair(sampled[partition].round, turn++),
                    OffsetRange{topic.name, partition, std::max(log->start, log->end - offsetsPerPartition), log->end});
            }
        }
    }
    std::ranges::stable_sort(waiting, {}, [](const auto& entry) { return entry.first; });
    m_topicsWait = waiting.size() > partitionsPerRound && waiting[partitionsPerRound].first == std::pair(0, 0);
    waiting.resize(std::min(waiting.size(), partitionsPerRound));
    std::vector<OffsetRange> ranges;
    std::ranges::transform(waiting, std::back_inserter(ranges), [](const auto& entry) { return entry.second; });
    return ranges;
}

void BatchSampler::sample(Cluster& cluster, const Metadata& metadata, const std::vector<LogReading>& logs,
                          const std::stop_token& stop)
{
    const std::vector<OffsetRange> ranges = nextRanges(metadata, logs);
    const auto reader = ranges.empty() ? cancelled() : cluster.reader(Isolation::Uncommitted);
    if (!reader) {
        m_topicsWait = false;
        return;
    }
    ++m_round;
    std::vector<Load> sizes(ranges.size());
    const auto deadline = Clock::now() + std::chrono::seconds(3);
    std::stop_source giveUp;
    const std::stop_callback giveUpOnStop(stop, [&giveUp] { giveUp.request_stop(); });
    const auto sampledFor = [&](size_t range) -> Sampled& {
        return m_topics[ranges[range].topic][ranges[range].partition];
    };
    const ReadListener listener{
        .record =
            [&](size_t range, const RecordView& record) {
                const BatchHeader* batch = record.batch;
                sizes[range].add(batch ? 1.0 * batch->storedBytes / std::max(batch->recordCount, 1) : record.size());
                return Clock::now() < deadline;
            },
        .ended =
            [&](size_t range, const Result<>& result) {
                sampledFor(range).refused = !result && result.error().kind == ErrorKind::NotAuthorized;
            },
        .lost = [](size_t, const Error&) {},
        .delayed = [&](size_t, const std::optional<Error>&) { giveUp.request_stop(); }};
    (*reader)->read(ranges, listener, giveUp.get_token());
    for (size_t range = 0; range < ranges.size(); ++range) {
        Sampled& sampled = sampledFor(range);
        sampled.round = m_round;
        if (sizes[range].known > 0) {
            sampled.end = ranges[range].to;
            sampled.bytes = static_cast<float>(sizes[range].sum / sizes[range].known);
        }
    }
}

std::vector<float> BatchSampler::recordSizes(const Metadata& metadata) const
{
    std::vector<float> sizes;
    for (const Topic& topic : metadata.topics) {
        std::vector<Sampled> sampled = m_topics.value(topic.name);
        sampled.resize(topic.partitions.size());
        const Load known = Load::of(sampled | std::views::transform(&Sampled::bytes));
        for (const Sampled& each : sampled) {
            sizes.push_back(std::isnan(each.bytes) ? static_cast<float>(known.total() / known.known) : each.bytes);
        }
    }
    return sizes;
}

} // namespace topicscope
