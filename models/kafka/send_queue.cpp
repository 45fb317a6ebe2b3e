#include "models/kafka/send_queue.h"

#include "models/kafka/errors.h"

#include <ranges>

namespace topicscope::kafka {
namespace {

/// A broker recognises a repeat of this many of a producer's latest batches.
constexpr size_t rememberedBatches = 5;
constexpr std::chrono::milliseconds resendPause{100};

} // namespace

SendQueue::SendQueue(const wire::BatchStamp& first, const ProducerSettings& settings, ProducerReport& report)
    : m_settings(settings), m_report(report), m_stamp(first)
{
}

bool SendQueue::add(const OutgoingRecord& record)
{
    const std::int64_t timestamp = record.timestamp.value_or(Clock::epochMs());
    const auto addTo = [&](Batch& batch) {
        const size_t before = batch.numbers.empty() ? 0 : batch.records.size();
        if (batch.closed || !batch.records.add(record, timestamp, m_settings.batchBytes)) {
            batch.closed = true;
            return false;
        }
        m_bytes += batch.records.size() - before;
        batch.numbers.push_back(record.number);
        return true;
    };
    return (m_batches.empty() || !addTo(m_batches.back())) && addTo(m_batches.emplace_back(++m_lastId, Clock::now()));
}

int SendQueue::inFlight() const
{
    return static_cast<int>(
        std::ranges::count(m_batches | std::views::take(rememberedBatches), true, &Batch::inFlight));
}

std::optional<SendQueue::Departure> SendQueue::next(bool flush)
{
    const size_t under = inFlight();
    if (m_resumeAt && under == 0) {
        expire();
    }
    if (m_resumeAt && (under > 0 || Clock::now() < *m_resumeAt)) {
        return std::nullopt;
    }
    m_resumeAt.reset();
    if (m_hasGap) {
        startNewEpoch();
    }
    if (under == m_batches.size() || under == (m_known ? rememberedBatches : 1)) {
        return std::nullopt;
    }
    // A batch that is not full fills up for as long as another is on its way.
    Batch& batch = m_batches[under];
    const bool lingered = under == 0 && Clock::now() - batch.began >= std::chrono::milliseconds(m_settings.lingerMs);
    if (!batch.closed && !flush && !lingered) {
        return std::nullopt;
    }
    if (!batch.sequence) {
        batch.sequence = m_stamp.sequence;
        // Sequence numbers start again at 0 after the largest.
        m_stamp.sequence =
            static_cast<std::int32_t>((std::int64_t{m_stamp.sequence} + batch.records.count()) & INT32_MAX);
    }
    batch.closed = batch.inFlight = true;
    ++m_report.requests;
    return Departure{batch.id, batch.records.build({m_stamp.producerId, m_stamp.epoch, *batch.sequence})};
}

bool SendQueue::settle(std::int64_t batch, const Answer& answer)
{
    auto position = std::ranges::find(m_batches, batch, &Batch::id);
    if (position == m_batches.end()) {
        return false;
    }
    position->inFlight = false;
    if (answer.offset) {
        // The broker takes batches only in sequence, so this also decides those before it.
        for (position = m_batches.begin(); position->id != batch;) {
            position = position->mayBeStored ? deliver(position, -1) : giveUp(position, m_lastError);
        }
        deliver(position, *answer.offset);
        return false;
    }
    const Error& error = answer.offset.error();
    m_resumeAt = Clock::now() + resendPause;
    position->mayBeStored |= error.leavesDoubt();
    if (answer.outOfSequence) {
        // Behind a batch that failed, that is to be expected. At the front, the broker has lost track of this producer.
        m_hasGap |= position == m_batches.begin();
        return true;
    }
    m_lastError = error;
    // A new topic's leader may not know of it yet.
    if (error.isRetriable() || error.kind == ErrorKind::NotFound) {
        return true;
    }
    giveUp(position, error);
    return false;
}

void SendQueue::discard(bool evenInFlight)
{
    m_resumeAt = Clock::now();
    for (auto batch = m_batches.begin(); batch != m_batches.end();) {
        const auto code =
            batch->inFlight || batch->mayBeStored ? RD_KAFKA_RESP_ERR__PURGE_INFLIGHT : RD_KAFKA_RESP_ERR__PURGE_QUEUE;
        batch = batch->inFlight && !evenInFlight ? std::next(batch) : giveUp(batch, explain(code));
    }
}

SendQueue::Position SendQueue::deliver(const Position& batch, std::int64_t offset)
{
    const int count = batch->records.count();
    m_known = true;
    m_lastDelivery = Clock::now();
    m_report.delivered += count;
    ++m_report.batches;
    m_report.lastOffset = offset < 0 ? -1 : offset + count - 1;
    m_report.latency.add((m_lastDelivery - batch->began) / std::chrono::microseconds(1), count);
    m_bytes -= batch->records.size();
    return m_batches.erase(batch);
}

SendQueue::Position SendQueue::giveUp(const Position& batch, const Error& error)
{
    const Error inDoubt{
        ErrorKind::OutcomeUnknown,
        "The record may have been stored: one attempt to send it got no clear answer, and the retry failed.",
        error.oneLine()};
    for (const std::int64_t number : batch->numbers) {
        m_report.addFailure(batch->mayBeStored && !error.leavesDoubt() ? inDoubt : error, number);
    }
    m_hasGap |= batch->sequence.has_value();
    m_bytes -= batch->records.size();
    return m_batches.erase(batch);
}

void SendQueue::expire()
{
    // Counted from the last delivery, so that a long queue on a slow link is no failure.
    const auto patience = std::chrono::milliseconds(m_settings.deliveryTimeoutMs);
    while (!m_batches.empty() && Clock::now() > std::max(m_batches.front().began, m_lastDelivery) + patience) {
        Error error = explain(RD_KAFKA_RESP_ERR__MSG_TIMED_OUT);
        error.detail = m_lastError.oneLine();
        if (!m_batches.front().mayBeStored) {
            error.summary = "No broker accepted the record in time.";
            error.beforeSending = true;
        }
        giveUp(m_batches.begin(), error);
    }
}

/// A new epoch lets the sequence begin again. A batch that may be stored cannot take part: it could be stored twice.
void SendQueue::startNewEpoch()
{
    for (auto batch = m_batches.begin(); batch != m_batches.end();) {
        batch->sequence.reset();
        batch = batch->mayBeStored ? giveUp(batch, m_lastError) : std::next(batch);
    }
    ++m_stamp.epoch;
    m_stamp.sequence = 0;
    m_known = m_hasGap = false;
}

} // namespace topicscope::kafka
