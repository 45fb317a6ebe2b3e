#pragma once

#include "models/lab/scenario.h"
#include "models/routing/spreaders.h"

#include <functional>

namespace topicscope {

/// A record's place in its batch.
struct BatchDeltas {
    std::int64_t offset = 0;
    std::int64_t timeMs = 0;
};

/// Appends the record as a batch holds it before compression.
void appendBatchRecord(std::string& batch, const RecordView& record, BatchDeltas deltas);
/// How many bytes `appendBatchRecord` appends.
size_t batchRecordBytes(const RecordView& record, BatchDeltas deltas);
/// The size of a batch's records under the codec, at its default level.
size_t compressedBytes(BatchCodec codec, std::string_view records);

/// Returns `SenderContext::compressionMs`.
double compressionMsOf(BatchCodec codec);
/// Returns `SenderContext::compressionRatio` for the records that a run of the scenario would send.
std::function<double(std::int64_t bytes)> compressionRatioOf(const Scenario& scenario, const KeyStream& keys,
                                                             BatchCodec codec);

} // namespace topicscope
