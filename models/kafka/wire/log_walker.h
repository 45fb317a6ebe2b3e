#pragma once

#include "models/cluster/reader.h"
#include "models/kafka/wire/gap_judge.h"
#include "models/kafka/wire/log_messages.h"
#include "models/kafka/wire/old_messages.h"

namespace topicscope::kafka::wire {

/// How far a partition has been read.
struct LogCursor {
    /// Each offset before this has been delivered, reported as lost, or shown to hold no record to deliver.
    std::int64_t offset = 0;
    /// The leader epoch of the batch that ends at `offset`, by which a broker notices that its log differs. Negative
    /// if unknown.
    int lastEpoch = -1;
};

/// One partition's part of a reply to Fetch, with what is needed to judge it.
struct FetchedLog {
    const FetchResponse::Partition& reply;
    /// The same for every reply of a range.
    GapJudge& gaps;
    /// Brokers send the first batch of a reply whole, whatever its size.
    bool firstInReply = false;
    /// The partition's present leader epoch.
    int leaderEpoch = -1;
};

/// Turns fetched batches into records. It checks each batch, drops markers and aborted records, and accounts for every
/// offset that it passes.
class LogWalker {
public:
    enum class End {
        /// Everything usable in the reply has been read, or the range has ended.
        Exhausted,
        /// The listener or the stop token ended the read.
        Stopped,

        /// The log holds other records than when the range was planned.
        Rewritten,
    };

    explicit LogWalker(Isolation isolation) : m_isolation(isolation) {}

    /// Advances `cursor`, which must be where the log was fetched from. `index` is passed on to the listener.
    End walk(const FetchedLog& log, const OffsetRange& range, size_t index, LogCursor& cursor,
             const ReadListener& listener, const std::stop_token& stop);

    /// Where `walk` will leave the cursor unless something is wrong. Reads only the batches' headers.
    static LogCursor predict(std::string_view records, LogCursor cursor);

private:
    class AbortedProducers;

    bool isAbortMarker(const StoredBatch& batch);

    Isolation m_isolation;
    BatchRecords m_records;
    OldMessages m_oldMessages;
};

} // namespace topicscope::kafka::wire
