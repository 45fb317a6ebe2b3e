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

struct OffsetRange {
    static constexpr std::int64_t endless = std::numeric_limits<std::int64_t>::max();

    QString topic;
    int partition = 0;
    std::int64_t from = 0;
    /// Exclusive.
    std::int64_t to = 0;
    /// If a batch's records share an offset: how many records at `from` to skip.
    int skip = 0;
};

/// Callbacks for a read. Each receives the index of the range.
struct ReadListener {
    /// Called for each record. Returns false to stop the whole read.
    std::function<bool(size_t range, const RecordView&)> record;
    /// Called when a range has been read to its end, or has failed. The other ranges continue.
    std::function<void(size_t range, const Result<>&)> ended;
};

/// Reads records without joining a group or committing an offset. For one thread at a time.
class RecordReader {
public:
    virtual ~RecordReader() = default;

    /// Delivers each partition's records in order. Returns when every range has ended, when `listener.record` returns
    /// false, or on a stop.
    virtual void read(const std::vector<OffsetRange>& ranges, const ReadListener& listener,
                      const std::stop_token& stop) = 0;

    /// Like `read`, but returns the first error of any range.
    Result<> readAll(const std::vector<OffsetRange>& ranges, const std::function<bool(const RecordView&)>& visit,
                     const std::stop_token& stop)
    {
        Result<> result;
        read(ranges,
             {[&](size_t, const RecordView& record) { return visit(record); },
              [&](size_t, const Result<>& end) { result = result ? end : result; }},
             stop);
        return stop.stop_requested() ? cancelled() : result;
    }
};

/// For a cluster that can also show the records of aborted and open transactions.
class UncommittedReads {
public:
    virtual ~UncommittedReads() = default;

    virtual Result<std::unique_ptr<RecordReader>> uncommittedReader() = 0;
};

} // namespace topicscope
