#pragma once

#include "models/kafka/wire/batch.h"

namespace topicscope::kafka::wire {

/// Gives the records of one message of format 0 or 1, which may wrap compressed messages. librdkafka cannot stand in:
/// it misreads these formats whenever a broker speaks Fetch 12 or later, as all do since Kafka 2.7.
class OldMessages {
public:
    /// `message` must be intact, and must outlive the calls of `next`.
    void open(const StoredBatch& message, int partition);
    /// The record is valid until the next call. Null after the last record, and after a fault.
    const RecordView* next();
    [[nodiscard]] const std::optional<Error>& fault() const { return m_fault; }

private:
    Result<> expand(BatchCodec codec, std::string_view payload);

    std::string m_expanded;
    std::string_view m_unread;
    /// What to add to a wrapped message's own offset.
    std::uint64_t m_offsetBase = 0;
    /// Set if the broker's time replaces the wrapped messages' timestamps.
    std::optional<std::int64_t> m_appendTime;
    std::int64_t m_lastOffset = 0;
    RecordView m_record;
    std::optional<Error> m_fault;
};

} // namespace topicscope::kafka::wire
