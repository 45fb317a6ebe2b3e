#pragma once

#include "models/cluster/reader.h"

#include <compare>

namespace topicscope {

namespace limits {
/// Producers' clocks disagree, so a read by time goes on until this many records in a row were too late.
constexpr std::int64_t lateRecords = 10'000;
} // namespace limits

/// Orders a partition's records from the oldest to the newest.
struct RecordAge {
    std::int64_t timestamp = INT64_MIN;
    std::int64_t offset = 0;
    int batchIndex = 0;

    static RecordAge of(const RecordView& record) { return {record.timestamp, record.offset, record.id.batchIndex}; }
    auto operator<=>(const RecordAge&) const = default;
};

/// A range of offsets, and which of its records were asked for. Timestamps need not rise with offsets, so no range of
/// offsets alone can stand for a range of times.
struct PlannedRange {
    OffsetRange offsets;
    /// The log's end at planning time. It lies past `offsets.to` only if a time ends the range.
    std::int64_t logEnd = 0;
    std::int64_t fromMs = INT64_MIN;
    std::optional<std::int64_t> untilMs;
    /// For the newest records: the oldest of them. It does not apply from `logEnd` on.
    RecordAge oldest;
    /// How many offsets the next extension adds.
    std::int64_t step = 0;
    /// The records since the last one in range that were too late.
    std::int64_t lateRecords = 0;
    /// Why the search for the newest records broke off. Some of them may then lie before `offsets`.
    std::optional<Error> searchError;

    [[nodiscard]] bool isLate(const RecordView& record) const { return untilMs && record.timestamp >= *untilMs; }

    /// Whether the record was asked for. Call for each record in turn.
    bool takes(const RecordView& record)
    {
        if (isLate(record)) {
            ++lateRecords;
            return false;
        }
        if (record.timestamp < fromMs) {
            return false;
        }
        lateRecords = 0;
        return RecordAge::of(record) >= oldest || record.offset >= logEnd;
    }

    /// Call once `offsets` has been read. Moves on to the next offsets, and returns true, if the read must go on.
    bool extend()
    {
        if (offsets.to >= logEnd || lateRecords >= limits::lateRecords) {
            return false;
        }
        offsets.from = std::exchange(offsets.to, std::min(offsets.to + step, logEnd));
        offsets.skip = 0;
        step *= 2;
        return true;
    }
};

} // namespace topicscope
