#include "models/copy/copy_ranges.h"

namespace topicscope {
namespace {

MarkSpan spanOfRange(const PlannedRange& range, Cluster& source)
{
    const OffsetRange& offsets = range.offsets;
    const auto idAt = [&](std::int64_t offset) {
        return MessageId::parse(source.positionText({offsets.topic, offsets.partition}, offset));
    };
    if (!source.messageIds() || offsets.from >= range.logEnd) {
        return {LogMark::ofOffset(offsets.from), LogMark::ofOffset(range.logEnd - 1)};
    }
    // Where an id is unknown, the span takes in all that the read delivers at that end.
    const MessageId first = idAt(offsets.from).value_or(MessageId{0, 0});
    const MessageId last = idAt(range.logEnd - 1).value_or(MessageId{INT64_MAX, 0});
    return {{first.ledger, first.entry, offsets.skip > 0 ? offsets.skip : -1},
            {last.ledger, last.entry, INT32_MAX - 1}};
}

Failure cannotResume(const TopicPartition& place, const QString& cause)
{
    return Failure(
        errorAt(place.topic, place.partition, {ErrorKind::Other, cause, {}, "The copy can only start over."}));
}

} // namespace

CopyProgress progressOfPlan(const ScanPlan& plan, Cluster& source)
{
    CopyProgress progress;
    for (const PlannedRange& range : plan.ranges) {
        progress.partitions[{range.offsets.topic, range.offsets.partition}] = {
            range.offsets.log.topicId, spanOfRange(range, source), range.oldest};
    }
    return progress;
}

CopyProgress progressOfRecords(const std::vector<std::shared_ptr<const Record>>& records)
{
    CopyProgress progress;
    for (const auto& record : records) {
        const LogMark mark = LogMark::of({.offset = record->offset, .id = record->id});
        progress.partitions.try_emplace({record->topic, record->partition}, QString(), MarkSpan{mark, mark})
            .first->second.untried.last = mark;
    }
    return progress;
}

Result<> fitPlanTo(ScanPlan& plan, const CopyProgress& progress, bool fromStart)
{
    std::map<TopicPartition, PlannedRange> planned;
    for (PlannedRange& range : std::exchange(plan.ranges, {})) {
        const TopicPartition place{range.offsets.topic, range.offsets.partition};
        planned.emplace(place, std::move(range));
    }
    for (const auto& [place, partition] : progress.partitions) {
        const std::vector<MarkSpan> remaining = partition.remaining();
        if (remaining.empty() && !fromStart) {
            continue;
        }
        const auto found = planned.find(place);
        const QString id = found == planned.end() ? QString() : found->second.offsets.log.topicId;
        if (found == planned.end() || (!id.isEmpty() && !partition.topicId.isEmpty() && id != partition.topicId)) {
            return cannotResume(place, "The topic has been deleted since the copy was planned.");
        }
        PlannedRange& range = plan.ranges.emplace_back(found->second);
        range.oldest = partition.oldest;
        // A message id's offset differs between connections, so such a log is read again and passed over by its ids.
        if (!partition.untried.last.isOffset()) {
            range.oldest.offset = 0;
            continue;
        }
        const std::int64_t end = (fromStart ? partition.untried : remaining.back()).last.entry + 1;
        if (end > range.logEnd) {
            return cannotResume(place, "The log is shorter than it was when the copy began.");
        }
        if (fromStart && end < range.logEnd) {
            plan.notes.append("The source has grown since the copy was planned. If compaction has replaced a key's "
                              "record with a newer record, that key is not copied.");
            plan.notes.removeDuplicates();
        }
        range.offsets.from = std::min(fromStart ? range.offsets.from : remaining.front().first.entry, end);
        range.logEnd = end;
        // Owed records are known to be in the range, however late their neighbours are.
        const std::int64_t least = std::max(range.offsets.from, partition.untried.first.entry) + range.step;
        range.offsets.to = std::min(std::max(range.offsets.to, least), end);
    }
    return {};
}

} // namespace topicscope
