#include "models/kafka/wire/log_walker.h"

#include <set>

namespace topicscope::kafka::wire {
namespace {

/// No checksum covers a batch's base offset, so it is checked against its neighbours. `expected` is where the batch
/// would begin in a log without gaps.
bool isMisplaced(const StoredBatch& batch, bool first, std::int64_t expected, std::string_view after,
                 std::int64_t highWatermark)
{
    const std::int64_t base = batch.header.baseOffset;
    if (base == expected) {
        return false;
    }
    // A fetch begins with the batch that holds the offset asked for.
    if (base < expected && !first) {
        return true;
    }
    ByteReader follower(after);
    const auto followerBase = follower.bigEndian<std::int64_t>();
    return (!follower.failed() && followerBase < batch.nextOffset()) ||
           (highWatermark >= 0 && batch.nextOffset() > highWatermark);
}

/// Returns the offset at which to read on after the damaged batch at the front of `rest`.
std::int64_t offsetAfterDamage(std::string_view rest, bool first, std::int64_t position, std::int64_t highWatermark)
{
    const auto damaged = StoredBatch::at(rest);
    const auto follower = damaged ? StoredBatch::at(rest.substr(damaged->bytes.size())) : std::nullopt;
    std::int64_t next = position + 1;
    if (follower && follower->intact() && follower->header.baseOffset > position) {
        next = follower->header.baseOffset;
    } else if (constexpr size_t lastDeltaAt = 23, countAt = 57; rest.size() >= countAt + 4) {
        // The header tells the batch's length in offsets twice, and the smaller figure skips no sound record.
        const std::int64_t offsets =
            std::min<std::int64_t>(qFromBigEndian<std::int32_t>(rest.data() + lastDeltaAt) + 1LL,
                                   qFromBigEndian<std::int32_t>(rest.data() + countAt));
        // Only the first batch of a reply can begin before the position.
        next = std::clamp<std::int64_t>(qFromBigEndian<std::int64_t>(rest.data()), first ? 0 : position, position) +
               offsets;
    }
    return std::max(std::min(next, highWatermark), position + 1);
}

/// A batch whose offset is too high is sent again for the offsets after it. Drops it from the front of the log.
std::string_view withoutSkippedBatch(std::string_view log, std::int64_t position)
{
    const auto front = StoredBatch::at(log);
    const std::string_view rest = log.substr(front ? front->bytes.size() : 0);
    const auto follower = front ? StoredBatch::at(rest) : std::nullopt;
    const bool alreadySkipped =
        follower && front->header.baseOffset > position && follower->header.baseOffset == position;
    return alreadySkipped ? rest : log;
}

Error missingOffsets(std::int64_t from, std::int64_t to)
{
    return {ErrorKind::Storage, offsetsWere(from, to) + " skipped by the broker.",
            "Either the topic was compacted in the past, or the log is damaged there."};
}

/// Returns false if the read was stopped.
bool deliver(auto& records, const StoredBatch& batch, const OffsetRange& range, size_t index, LogCursor& cursor,
             const ReadListener& listener, const std::stop_token& stop)
{
    // A compressed message of an old format does not say at which offset it begins.
    const std::int64_t begin = batch.isOldFormat() ? cursor.offset : batch.header.baseOffset;
    if (begin >= range.to) {
        return true;
    }
    records.open(batch, range.partition);
    while (const RecordView* record = records.next()) {
        if (stop.stop_requested()) {
            return false;
        }
        if (record->offset >= range.to) {
            return true;
        }
        if (record->offset >= cursor.offset) {
            if (!listener.record(index, *record)) {
                return false;
            }
            cursor = {record->offset + 1};
        }
    }
    if (const auto& fault = records.fault()) {
        const std::int64_t end = std::min(batch.nextOffset(), range.to);
        // If every record arrived before the fault showed, the whole batch is in doubt.
        const std::int64_t from = cursor.offset < end ? cursor.offset : range.from;
        listener.lost(index, corruptOffsets(std::max(from, begin), end, fault->summary));
    }
    return true;
}

} // namespace

/// The producers whose batches, at the place that a walk has reached, belong to an aborted transaction.
class LogWalker::AbortedProducers {
public:
    explicit AbortedProducers(std::vector<FetchResponse::AbortedTransaction> transactions)
        : m_ahead(std::move(transactions))
    {
        std::ranges::sort(m_ahead, std::greater(), &FetchResponse::AbortedTransaction::firstOffset);
    }

    bool includes(const BatchHeader& batch)
    {
        for (; !m_ahead.empty() && m_ahead.back().firstOffset <= batch.lastOffset; m_ahead.pop_back()) {
            m_producers.insert(m_ahead.back().producerId);
        }
        return batch.transactional && m_producers.contains(batch.producerId);
    }

    void endTransaction(std::int64_t producerId) { m_producers.erase(producerId); }

private:
    std::vector<FetchResponse::AbortedTransaction> m_ahead;
    std::set<std::int64_t> m_producers;
};

LogWalker::End LogWalker::walk(const FetchedLog& log, const OffsetRange& range, size_t index, LogCursor& cursor,
                               const ReadListener& listener, const std::stop_token& stop)
{
    const std::int64_t highWatermark = log.reply.highWatermark;
    AbortedProducers aborted(m_isolation == Isolation::Committed ? log.reply.abortedTransactions
                                                                 : std::vector<FetchResponse::AbortedTransaction>());
    std::string_view rest = log.reply.records.bytes;
    bool first = true;
    // Nothing after damage is used. It is fetched again, with a list of aborted transactions that fits the new start.
    const auto skipDamage = [&](const char* reason) {
        const std::int64_t next = std::min(offsetAfterDamage(rest, first, cursor.offset, highWatermark), range.to);
        listener.lost(index, corruptOffsets(cursor.offset, next, reason));
        log.gaps.noteDamage();
        cursor = {next};
        return End::Exhausted;
    };
    if (log.gaps.followsDamage()) {
        rest = withoutSkippedBatch(rest, cursor.offset);
    }
    for (; !rest.empty() && cursor.offset < range.to; first = false) {
        const auto batch = StoredBatch::at(rest);
        if (!batch) {
            return first && log.firstInReply ? skipDamage("The batch's length is wrong.") : End::Exhausted;
        }
        if (!batch->intact()) {
            return skipDamage("The batch fails its CRC check.");
        }
        const BatchHeader& header = batch->header;
        const std::string_view after = rest.substr(batch->bytes.size());
        const char* misplaced = "The batch's offset does not match its position in the log.";
        if (isMisplaced(*batch, first, cursor.offset, after, highWatermark)) {
            return skipDamage(misplaced);
        }
        // Offsets that existed at planning time cannot have been written by a leader that was elected later.
        if (range.log.leaderEpoch >= 0 && header.leaderEpoch > range.log.leaderEpoch &&
            header.leaderEpoch <= log.leaderEpoch && header.baseOffset < range.log.end) {
            return End::Rewritten;
        }
        // An old message that is compressed has only its last offset, so gaps cannot be told.
        if (header.baseOffset > cursor.offset && !batch->isOldFormat() &&
            !log.gaps.accepts(!first && after.size() >= sizeof header.baseOffset)) {
            // Within a reply the bytes have no gap, so it is the batch's offset that is wrong.
            if (!first) {
                return skipDamage(misplaced);
            }
            listener.lost(index, missingOffsets(cursor.offset, std::min(header.baseOffset, range.to)));
        }
        log.gaps.noteBatch(header);
        const bool isAborted = aborted.includes(header);
        if (header.control && isAborted && isAbortMarker(*batch)) {
            aborted.endTransaction(header.producerId);
        }
        if (batch->nextOffset() > cursor.offset) {
            const auto deliverWith = [&](auto& records) {
                return deliver(records, *batch, range, index, cursor, listener, stop);
            };
            if (!header.control && !isAborted &&
                !(batch->isOldFormat() ? deliverWith(m_oldMessages) : deliverWith(m_records))) {
                return End::Stopped;
            }
            cursor = {batch->nextOffset(), header.leaderEpoch};
        }
        rest.remove_prefix(batch->bytes.size());
    }
    return End::Exhausted;
}

bool LogWalker::isAbortMarker(const StoredBatch& batch)
{
    m_records.open(batch, 0);
    const RecordView* marker = m_records.next();
    // The key is a version and a type, of two bytes each. Type 0 is an abort.
    ByteReader key(marker ? marker->key.value_or("") : "");
    key.take(2);
    return key.bigEndian<std::int16_t>() == 0 && !key.failed();
}

LogCursor LogWalker::predict(std::string_view records, LogCursor cursor)
{
    while (const auto batch = StoredBatch::at(records)) {
        if (batch->nextOffset() > cursor.offset) {
            cursor = {batch->nextOffset(), batch->header.leaderEpoch};
        }
        records.remove_prefix(batch->bytes.size());
    }
    return cursor;
}

} // namespace topicscope::kafka::wire
