#pragma once

#include "models/base/error.h"
#include "models/cluster/record.h"

#include <memory>
#include <span>

namespace topicscope::kafka::wire {

namespace limits {
/// For one record of a compressed batch, and for one block of Snappy, which cannot be expanded piece by piece.
constexpr size_t expandedRecordBytes = 64 << 20;
constexpr size_t expandedBatchBytes = size_t{2} << 30;
} // namespace limits

/// Expands one batch's payload piece by piece, so that memory does not depend on the compression ratio.
class Decompressor {
public:
    /// `codec` must not be `None`.
    static std::unique_ptr<Decompressor> create(BatchCodec codec);
    virtual ~Decompressor() = default;

    /// Starts on a new payload, which must stay valid while it is read.
    virtual void start(std::string_view payload) = 0;
    /// Writes the next bytes to the front of `room`, and returns their number, which is 0 only at the payload's end.
    virtual Result<size_t> read(std::span<char> room) = 0;
};

} // namespace topicscope::kafka::wire
