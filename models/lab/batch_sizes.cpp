#include "models/lab/batch_sizes.h"

#include "models/formats/avro.h"
#include "models/formats/compression.h"
#include "models/lab/sample_value.h"

#include <lz4frame.h>

#include <cmath>
#include <map>

namespace topicscope {
namespace {

/// Gives each part of the record to `number`, which takes a varint, or to `bytes`.
void layOutRecord(const RecordView& record, BatchDeltas deltas, const auto& number, const auto& bytes)
{
    const auto withLength = [&](Bytes part) {
        number(part ? std::ssize(*part) : -1);
        bytes(part.value_or(""));
    };
    const std::int64_t noAttributes = 0;
    number(noAttributes);
    number(deltas.timeMs);
    number(deltas.offset);
    withLength(record.key);
    withLength(record.value);
    number(std::ssize(record.headers));
    for (const HeaderView& header : record.headers) {
        withLength(header.name);
        withLength(header.value);
    }
}

// Kafka's varints are the same as Avro's.
size_t varintBytes(std::int64_t number)
{
    std::string encoded;
    avro::appendLong(encoded, number);
    return encoded.size();
}

std::int64_t bodyBytes(const RecordView& record, BatchDeltas deltas)
{
    size_t size = 0;
    layOutRecord(
        record, deltas, [&](std::int64_t number) { size += varintBytes(number); },
        [&](std::string_view part) { size += part.size(); });
    return static_cast<std::int64_t>(size);
}

/// The workload's first records as one batch, with the offset at which each record ends.
struct SampleBatch {
    std::string bytes;
    std::vector<size_t> ends;
};

SampleBatch sampleBatchOf(const Scenario& scenario, const KeyStream& keys)
{
    // The codecs' windows are smaller, so a larger batch compresses no better.
    constexpr size_t enoughBytes = 1 << 20;
    SampleBatch batch;
    SampleValues filler(scenario.workload.valueBytes);
    for (size_t record = 0; record < keys.records().size() && batch.bytes.size() < enoughBytes; ++record) {
        const std::uint32_t keyIndex = keys.records()[record];
        const RecordContent* real = keys.contents() ? (*keys.contents())[record].get() : nullptr;
        const std::vector<HeaderView> headers = real ? viewsOf(real->headers) : std::vector<HeaderView>();
        const auto number = static_cast<std::int64_t>(record);
        appendBatchRecord(batch.bytes,
                          {.key = keys.key(keyIndex),
                           .value = real ? Bytes(real->value) : filler.next({0, keyIndex, 0}),
                           .headers = headers},
                          {number, number * 1000 / scenario.workload.rate});
        batch.ends.push_back(batch.bytes.size());
    }
    return batch;
}

} // namespace

void appendBatchRecord(std::string& batch, const RecordView& record, BatchDeltas deltas)
{
    avro::appendLong(batch, bodyBytes(record, deltas));
    layOutRecord(
        record, deltas, [&](std::int64_t number) { avro::appendLong(batch, number); },
        [&](std::string_view part) { batch += part; });
}

size_t batchRecordBytes(const RecordView& record, BatchDeltas deltas)
{
    const std::int64_t body = bodyBytes(record, deltas);
    return varintBytes(body) + body;
}

size_t compressedBytes(BatchCodec codec, std::string_view records)
{
    switch (codec) {
    case BatchCodec::Gzip:
        return compress(Compression::Gzip, records).size();
    case BatchCodec::Zstd: {
        // A producer streams, and ends its frame with an empty block.
        constexpr size_t streamingBytes = 4;
        return streamingBytes + compress(Compression::Zstd, records).size();
    }
    case BatchCodec::Snappy: {
        constexpr size_t xerialFramingBytes = 20;
        return xerialFramingBytes + compress(Compression::Snappy, records).size();
    }
    case BatchCodec::Lz4: {
        std::string frame(LZ4F_compressFrameBound(records.size(), nullptr), '\0');
        return LZ4F_compressFrame(frame.data(), frame.size(), records.data(), records.size(), nullptr);
    }
    case BatchCodec::None:
        break;
    }
    return records.size();
}

double compressionMsOf(BatchCodec codec)
{
    // Fitted to the real runs in tests/oracles.
    return std::array{0.0, 0.3, 0.05, 0.05, 0.15}.at(static_cast<size_t>(codec));
}

std::function<double(std::int64_t)> compressionRatioOf(const Scenario& scenario, const KeyStream& keys,
                                                       BatchCodec codec)
{
    if (codec == BatchCodec::None) {
        return nullptr;
    }
    // Sizes within 5% of each other share a measurement, and all simulated producers share the measurements.
    return [codec, batch = std::make_shared<SampleBatch>(sampleBatchOf(scenario, keys)),
            known = std::make_shared<std::map<long, double>>()](std::int64_t bytes) {
        const size_t wanted = std::clamp<size_t>(bytes, 1, batch->bytes.size());
        const auto [entry, isNew] = known->try_emplace(std::lround(20 * std::log(wanted)));
        if (isNew) {
            const size_t size = *std::ranges::lower_bound(batch->ends, wanted);
            entry->second = 1.0 * compressedBytes(codec, std::string_view(batch->bytes).substr(0, size)) / size;
        }
        return entry->second;
    };
}

} // namespace topicscope
