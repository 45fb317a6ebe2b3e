#pragma once

#include "models/base/error.h"
#include "models/cluster/record.h"

#include <functional>
#include <limits>
#include <memory>
#include <stop_token>

namespace topicscope {

/// Whether the records of aborted and open transactions are left out.
enum class Isolation { Committed, Uncommitted };

/// The log as it was when a range was planned, so that a reader can tell if another log has taken its place.
struct LogIdentity {
    /// Empty if unknown.
    QString topicId;
    /// No offset before `end` was written in a later leader epoch than this. Negative if unknown.
    int leaderEpoch = -1;
    std::int64_t end = 0;
};

struct OffsetRange {
    static constexpr std::int64_t endless = std::numeric_limits<std::int64_t>::max();

    QString topic;
    int partition = 0;
    std::int64_t from = 0;
    /// Exclusive.
    std::int64_t to = 0;
    /// If a batch's records share an offset: how many records at `from` to skip.
    int skip = 0;
    LogIdentity log;
    /// The broker that told `log`, which saves a reader from asking for the leader. Negative if unknown.
    int leader = -1;
};

/// Callbacks for a read. Each receives the index of the range.
struct ReadListener {
    /// Called for each record. Returns false to stop the whole read.
    std::function<bool(size_t range, const RecordView&)> record;
    /// Called when a range has been read to its end, or has failed. The other ranges continue.
    std::function<void(size_t range, const Result<>&)> ended;
    /// Called when some of a range's records cannot be delivered. The error names them, and the range continues.
    std::function<void(size_t range, const Error&)> lost;
    /// Called with the cause while a range waits for its broker, and with nothing once it moves again.
    std::function<void(size_t range, const std::optional<Error>&)> delayed = [](size_t, const std::optional<Error>&) {};
};

/// Reads records without joining a group or committing an offset. For one thread at a time.
class RecordReader {
public:
    virtual ~RecordReader() = default;

    /// Delivers each partition's records in order, and none from before a range's start. If a range ends well and
    /// reported no loss, each of its offsets was delivered or holds no record. Returns when every range has ended, when
    /// `listener.record` returns false, or on a stop.
    virtual void read(const std::vector<OffsetRange>& ranges, const ReadListener& listener,
                      const std::stop_token& stop) = 0;

    /// Like `read`, but returns the first error or loss of any range.
    Result<> readAll(const std::vector<OffsetRange>& ranges, const std::function<bool(const RecordView&)>& visit,
                     const std::stop_token& stop);
};

/// The start of a sentence: "Offset 7 was" or "Offsets 7 to 9 were". `to` is exclusive, here and below.
QString offsetsWere(std::int64_t from, std::int64_t to);
Error deletedOffsets(std::int64_t from, std::int64_t to);
/// `reason` is a sentence about the batch.
Error corruptOffsets(std::int64_t from, std::int64_t to, const QString& reason);
Failure logTruncated(std::int64_t near);
Failure topicRecreated();

/// For a cluster that can also show the records of aborted and open transactions.
class UncommittedReads {
public:
    virtual ~UncommittedReads() = default;

    virtual Result<std::unique_ptr<RecordReader>> uncommittedReader() = 0;
};

} // namespace topicscope
