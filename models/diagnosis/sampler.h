#pragma once

#include "models/cluster/cluster.h"
#include "models/diagnosis/topic_sample.h"
#include "models/formats/codec.h"

namespace topicscope {

namespace limits {
constexpr int sampledRecords = 100'000;
constexpr int sampledKeyBytes = 8 << 20;
constexpr int sampledBytes = 256 << 20;
constexpr int sampleSeconds = 30;
} // namespace limits

struct SampleRequest {
    /// The last 15 minutes if they hold enough records, or else the whole log.
    struct Recent {};
    struct WholeLog {};

    std::variant<Recent, WholeLog, AtTime> from;
    int records = limits::sampledRecords;
    int bytes = limits::sampledBytes;
    /// Values and headers are kept until they add up to this many bytes.
    std::int64_t contentBytes = 0;
    /// Decodes the values that are kept. May be null.
    std::shared_ptr<const Codec> valueCodec;
    /// Leaves out the records from this time on.
    std::optional<std::int64_t> untilMs;
    bool maskKeys = false;
    /// Unless `maskKeys` hides all keys, these say which to hide.
    Masks masks;

    /// The same request, keeping and decoding every value.
    [[nodiscard]] SampleRequest withContents(std::shared_ptr<const Codec> codec) const
    {
        return {from, records, bytes, INT64_MAX, std::move(codec), untilMs, maskKeys, masks};
    }
};

/// Reads runs of records from across the requested time range, in every partition, and weights each run by the offsets
/// that it represents. `progress` receives the fraction done. Blocks.
Result<TopicSample> sampleTopic(Cluster& cluster, const Topic& topic, const SampleRequest& request,
                                const std::stop_token& stop, const std::function<void(double)>& progress = {});

} // namespace topicscope
