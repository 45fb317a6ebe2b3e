#include "models/lab/key_sampler.h"

#include <algorithm>
#include <cmath>

namespace topicscope {

Result<KeySample> sampleKeys(Cluster& cluster, const Topic& topic, int records, const std::stop_token& stop)
{
    const auto starts = readOffsets(cluster, topic, LogEnd::Start, stop);
    const auto ends = readOffsets(cluster, topic, LogEnd::End, stop);
    KeySample sample{.partitions = topic.partitionCount()};
    std::vector<OffsetRange> ranges;
    double span = 0;
    for (int partition = 0; partition < topic.partitionCount(); ++partition) {
        if (starts[partition] == unknownOffset || ends[partition] == unknownOffset) {
            sample.shortfall = "Partitions whose leader did not answer are missing from the sample.";
            continue;
        }
        ranges.push_back({topic.name, partition, starts[partition], ends[partition]});
        span += static_cast<double>(ends[partition] - starts[partition]);
    }
    for (OffsetRange& range : ranges) {
        const double share = std::min(1.0, records / std::max(span, 1.0));
        range.from = range.to - std::llround(share * static_cast<double>(range.to - range.from));
    }

    std::vector<std::pair<std::int64_t, std::optional<QByteArray>>> found;
    size_t keyBytes = 0;
    size_t valueBytes = 0;
    const auto deadline = Clock::now() + std::chrono::seconds(limits::sampleSeconds);
    const auto reader = cluster.reader(Isolation::Uncommitted);
    if (!reader) {
        return Failure(reader.error());
    }
    const auto read = (*reader)->readAll(
        ranges,
        [&](const RecordView& record) {
            keyBytes += record.key.value_or("").size();
            valueBytes += record.value.value_or("").size();
            if (keyBytes > limits::sampledKeyBytes || valueBytes > limits::sampledBytes || Clock::now() > deadline) {
                sample.shortfall =
                    "Sampling stopped at its limit of bytes or time, so some partitions weigh too little.";
                return false;
            }
            found.emplace_back(record.timestamp,
                               record.key ? std::optional(QByteArrayView(*record.key).toByteArray()) : std::nullopt);
            return true;
        },
        stop);
    if (!read) {
        return Failure(read.error());
    }
    if (found.empty()) {
        return fail(ErrorKind::NotFound, QString("No records were found in '%1'.").arg(topic.name), sample.shortfall);
    }
    std::ranges::stable_sort(found, {}, [](const auto& record) { return record.first; });
    for (auto& [timestamp, key] : found) {
        sample.keys.append(std::move(key));
    }
    return sample;
}

} // namespace topicscope
