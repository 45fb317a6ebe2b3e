#pragma once

#include "models/base/clock.h"
#include "models/kafka/wire/batch_builder.h"

#include <deque>

namespace topicscope::kafka {

/// One partition's batches, from their first record until their outcome is in the report. It keeps them in order, and
/// numbers them so that the broker drops a repeat. It sends nothing itself. For one thread at a time.
class SendQueue {
public:
    struct Departure {
        std::int64_t batch = 0;
        std::string bytes;
    };

    /// What came of one departure.
    struct Answer {
        /// The offset of the batch's first record, which is negative if the broker does not tell it.
        Result<std::int64_t> offset;
        /// Whether the broker refused the batch only because it expected another sequence number.
        bool outOfSequence = false;
    };

    /// The report must outlive the queue.
    SendQueue(const wire::BatchStamp& first, const ProducerSettings& settings, ProducerReport& report);

    /// Returns whether the record began a batch.
    bool add(const OutgoingRecord& record);
    /// Gives up on what has waited too long, and returns the next batch that may leave now. `flush` lets a batch leave
    /// that is not full.
    std::optional<Departure> next(bool flush);
    /// Returns whether the batch will be sent again.
    bool settle(std::int64_t batch, const Answer& answer);
    /// Fails the batches that are not on their way, or all.
    void discard(bool evenInFlight);

    [[nodiscard]] bool empty() const { return m_batches.empty(); }
    [[nodiscard]] int inFlight() const;
    [[nodiscard]] size_t bytes() const { return m_bytes; }

private:
    struct Batch {
        std::int64_t id = 0;
        Clock::time_point began;
        wire::BatchBuilder records;
        std::vector<std::int64_t> numbers;
        /// Set when it first leaves, after which it takes no more records.
        std::optional<std::int32_t> sequence;
        bool closed = false;
        bool inFlight = false;
        /// Whether an attempt ended without a clear refusal.
        bool mayBeStored = false;
    };
    using Position = std::deque<Batch>::iterator;

    /// Both remove the batch, and return the position of the next.
    Position deliver(const Position& batch, std::int64_t offset);
    Position giveUp(const Position& batch, const Error& error);
    void expire();
    void startNewEpoch();

    const ProducerSettings m_settings;
    ProducerReport& m_report;
    /// Its sequence is that of the next new batch.
    wire::BatchStamp m_stamp;
    std::deque<Batch> m_batches;
    std::int64_t m_lastId = 0;
    size_t m_bytes = 0;
    /// Whether the broker has stored a batch of this epoch. Until then it would take any sequence as the first.
    bool m_known = false;
    /// After a failure, nothing leaves until all answers are in and this time has come.
    std::optional<Clock::time_point> m_resumeAt;
    /// Whether a batch that was given up has left a gap in the sequence.
    bool m_hasGap = false;
    Clock::time_point m_lastDelivery;
    Error m_lastError;
};

} // namespace topicscope::kafka
