#pragma once

#include "models/diagnosis/sampler.h"
#include "models/diagnosis/writers.h"

#include <map>

namespace topicscope {

namespace limits {
/// How many of the busiest producers have their partitioner named.
constexpr size_t namedProducers = 64;
} // namespace limits

/// One producer's part of a sample, from its batches' headers. Counts are estimates unless the sample is complete.
struct SampledProducer {
    /// Stands for all producers without idempotence, which cannot be told apart.
    static constexpr std::int64_t noId = -1;

    std::int64_t id = noId;
    double records = 0;
    double batches = 0;
    /// Of the topic's records.
    double share = 0;
    double storedBytes = 0;
    /// The bytes of the batches' records without compression, and as stored. Batch headers are left out.
    double plainRecordBytes = 0;
    double storedRecordBytes = 0;
    /// Sorted.
    std::vector<int> partitions;
    /// Producers without an id may each have a codec of their own.
    std::map<BatchCodec, double> recordsByCodec;
    /// The codec of most of its records.
    BatchCodec codec = BatchCodec::None;
    bool transactional = false;
    std::int64_t firstMs = INT64_MAX;
    std::int64_t lastMs = noTimestamp;
    /// Indexes into the sample's records and batches.
    std::vector<int> sampledRecords;
    std::vector<int> sampledBatches;
    /// Absent for a producer beyond `limits::namedProducers`.
    std::optional<Authorship> authorship;
    /// Whether the producer writes to one partition only, although its keys or its volume would have spread it.
    bool pinned = false;

    [[nodiscard]] double recordsPerBatch() const { return records / batches; }
    [[nodiscard]] double bytesPerBatch() const { return storedBytes / batches; }
    /// How many times smaller its records are stored. 1 without compression.
    [[nodiscard]] double compressionRatio() const { return plainRecordBytes / storedRecordBytes; }
    /// Names the partitioner, or says why the records do not tell.
    [[nodiscard]] QString routing() const;
};

/// Something that follows from how a topic's producers write.
struct ProducerFinding {
    enum class Kind { Pinned, ShortLived, SmallBatches, Compression };

    Kind kind = Kind::Pinned;
    QString statement;
    QString advice;
    /// The linger.ms that the statement speaks of, if any.
    std::optional<int> lingerMs;
};

struct ProducerCensus {
    TopicSample sample;
    /// Busiest first.
    std::vector<SampledProducer> producers;
    std::vector<ProducerFinding> findings;

    /// Fails if the sample has no batch headers.
    static Result<std::shared_ptr<const ProducerCensus>> of(TopicSample sample, const std::stop_token& stop = {});
    /// Samples the topic first. Blocks.
    static Result<std::shared_ptr<const ProducerCensus>> take(Cluster& cluster, const Topic& topic,
                                                              SampleRequest request, const std::stop_token& stop,
                                                              const std::function<void(double)>& progress = {});

    /// Says how many producers there are, and how much was written without an id.
    [[nodiscard]] QString summary() const;
};

} // namespace topicscope
