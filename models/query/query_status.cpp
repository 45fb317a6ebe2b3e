#include "models/base/format.h"
#include "models/query/query.h"

namespace topicscope {

bool QueryStatus::complete() const
{
    return state == State::Finished &&
           std::ranges::all_of(reads, [](const TopicRead& read) { return read.scan.problems.empty(); });
}

bool QueryStatus::partlyDecoded() const
{
    return std::ranges::any_of(reads, [](const TopicRead& read) { return read.undecoded + read.notJson > 0; });
}

bool QueryStatus::assumesTimeOrder() const
{
    return std::ranges::any_of(reads,
                               [](const TopicRead& read) { return read.scan.assumedOffsets > 0 && !read.cutShort; });
}

QString QueryStatus::summary() const
{
    std::int64_t records = 0;
    qsizetype waiting = 0;
    for (const TopicRead& read : reads) {
        records += read.scan.scanned;
        waiting += std::ssize(read.scan.delays);
    }
    const QString found = format::counted(rows, "row") + " from " + format::counted(records, "record");
    if (state == State::Running) {
        const bool reading = !reads.empty() && reads.back().scan.state == ScanStatus::State::Reading;
        return (reading ? QString("Reading %1, %2").arg(shortName(reads.back().topic), format::percent(progress()))
                        : "Working") +
               ": " + found + " so far." +
               (waiting > 0 ? QString(" Waiting for %1.").arg(format::counted(waiting, "partition")) : "");
    }
    if (state != State::Finished) {
        return QString(state == State::Stopped ? "Incomplete: stopped, with %1." : "Incomplete: only the first %1.")
            .arg(found);
    }
    if (!complete()) {
        return QString("Incomplete: %1; some records could not be read.").arg(found);
    }
    if (partlyDecoded()) {
        return QString("Not fully decoded: %1.").arg(found);
    }
    if (assumesTimeOrder()) {
        return QString("Read to the end of the time range: %1.").arg(found);
    }
    if (std::ranges::any_of(reads, &TopicRead::cutShort)) {
        return QString("Complete: %1. The query did not need the remaining records.").arg(found);
    }
    const bool whole = std::ranges::all_of(reads, [](const TopicRead& read) { return read.scan.whole; });
    return QString(whole ? "Complete: %1." : "Complete for the chosen range: %1.").arg(found);
}

QStringList QueryStatus::details() const
{
    QStringList lines;
    for (const TopicRead& read : reads) {
        lines += read.scan.details();
        const QString topic = shortName(read.topic);
        if (read.undecoded > 0) {
            lines.append(
                QString("%1: %2 of the keys and values could not be decoded, and were treated as bytes without fields.")
                    .arg(topic, format::count(read.undecoded)));
        }
        if (read.notJson > 0) {
            lines.append(QString("%1: no JSON object was found in %2. Fields of such values are NULL.")
                             .arg(topic, format::counted(read.notJson, "value")));
        }
        if (!read.firstUnreadable.isEmpty()) {
            lines.append("The first such record is in " + read.firstUnreadable);
        }
    }
    lines += notes;
    lines.removeDuplicates();
    return lines;
}

} // namespace topicscope
