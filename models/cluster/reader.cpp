#include "models/cluster/reader.h"

#include "models/base/format.h"

namespace topicscope {

Result<> RecordReader::readAll(const std::vector<OffsetRange>& ranges,
                               const std::function<bool(const RecordView&)>& visit, const std::stop_token& stop)
{
    Result<> result;
    const auto note = [&](size_t /*range*/, const Result<>& outcome) { result = result ? outcome : result; };
    read(ranges,
         {[&](size_t, const RecordView& record) { return visit(record); }, note,
          [&](size_t range, const Error& error) { note(range, Failure(error)); }},
         stop);
    return stop.stop_requested() ? cancelled() : result;
}

QString offsetsWere(std::int64_t from, std::int64_t to)
{
    return to - from == 1 ? QString("Offset %1 was").arg(format::count(from))
                          : QString("Offsets %1 to %2 were").arg(format::count(from), format::count(to - 1));
}

Error deletedOffsets(std::int64_t from, std::int64_t to)
{
    return {ErrorKind::NotFound, offsetsWere(from, to) + " deleted before the read reached that point.",
            "Retention or a deletion of records moved the start of the log."};
}

Error corruptOffsets(std::int64_t from, std::int64_t to, const QString& reason)
{
    return {ErrorKind::Storage, offsetsWere(from, to) + " skipped, because the batch is corrupt or too large.", reason};
}

Failure logTruncated(std::int64_t near)
{
    return fail(ErrorKind::Other,
                QString("The log was truncated near offset %1 during the read, as after an unclean leader election.")
                    .arg(format::count(near)),
                {}, "Read again to see what the log holds now.");
}

Failure topicRecreated()
{
    return fail(ErrorKind::NotFound, "The topic was deleted and created again during the read.", {},
                "Read again to see the new topic.");
}

} // namespace topicscope
