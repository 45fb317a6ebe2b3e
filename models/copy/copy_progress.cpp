#include "models/copy/copy_progress.h"

#include "models/base/format.h"

#include <ranges>

namespace topicscope {
namespace {

QString spansText(const std::vector<MarkSpan>& spans)
{
    constexpr size_t mostNamed = 6;
    const bool offsets = spans.front().first.isOffset();
    QStringList parts;
    for (const auto& [first, last] : spans | std::views::take(mostNamed)) {
        parts.append(first == last ? first.text() : first.text() + (offsets ? "–" : " to ") + last.text());
    }
    if (spans.size() > mostNamed) {
        parts.append(
            QString("and %1 more up to %2")
                .arg(format::counted(std::ssize(spans) - std::ssize(parts), "range"), spans.back().last.text()));
    }
    const bool single = spans.front().first == spans.back().last;
    return QString(offsets ? "offset" : "id") + (single ? " " : "s ") + parts.join(", ");
}

QStringList spanLines(const CopyProgress& progress,
                      const std::function<std::vector<MarkSpan>(const PartitionProgress&)>& spansOf)
{
    QStringList lines;
    for (const auto& [place, partition] : progress.partitions) {
        if (const std::vector<MarkSpan> spans = spansOf(partition); !spans.empty()) {
            lines.append(QString("%1, partition %2: %3")
                             .arg(shortName(place.topic), QString::number(place.partition), spansText(spans)));
        }
    }
    return lines;
}

} // namespace

LogMark LogMark::of(const RecordView& record)
{
    return record.id.valid() ? LogMark{record.id.ledger, record.id.entry, record.id.batchIndex}
                             : ofOffset(record.offset);
}

LogMark LogMark::next() const
{
    return isOffset() ? ofOffset(entry + 1) : LogMark{ledger, entry, batchIndex + 1};
}

QString LogMark::text() const
{
    if (isOffset()) {
        return QString::number(entry);
    }
    const bool inBatch = batchIndex >= 0 && batchIndex < INT32_MAX - 1;
    return QString("%1:%2").arg(ledger).arg(entry) + (inBatch ? QString(" #%1").arg(batchIndex) : "");
}

std::vector<MarkSpan> PartitionProgress::remaining() const
{
    std::vector<MarkSpan> spans = owed;
    if (hasUntried() && !spans.empty() && spans.back().last.next() == untried.first) {
        spans.back().last = untried.last;
    } else if (hasUntried()) {
        spans.push_back(untried);
    }
    return spans;
}

bool CopyProgress::finished() const
{
    return std::ranges::none_of(partitions | std::views::values,
                                [](const PartitionProgress& each) { return each.hasUntried() || !each.owed.empty(); });
}

QStringList CopyProgress::remainingLines() const
{
    return spanLines(*this, &PartitionProgress::remaining);
}

QStringList CopyProgress::doubtfulLines() const
{
    return spanLines(*this, &PartitionProgress::doubtful);
}

} // namespace topicscope
