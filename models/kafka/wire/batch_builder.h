#pragma once

#include "models/cluster/producer.h"

namespace topicscope::kafka::wire {

/// What lets a broker tell a repeated batch from a new one.
struct BatchStamp {
    std::int64_t producerId = -1;
    std::int16_t epoch = 0;
    std::int32_t sequence = 0;
};

/// Collects records into one uncompressed batch of message format 2.
class BatchBuilder {
public:
    /// Returns false, and adds nothing, if the batch would grow past `mostBytes`. An empty batch takes any record.
    bool add(const OutgoingRecord& record, std::int64_t timestamp, size_t mostBytes);

    [[nodiscard]] int count() const { return m_count; }
    [[nodiscard]] size_t size() const;
    [[nodiscard]] std::string build(const BatchStamp& stamp) const;

private:
    std::string m_records;
    int m_count = 0;
    std::int64_t m_firstTimestamp = 0;
    std::int64_t m_largestTimestamp = 0;
};

} // namespace topicscope::kafka::wire
