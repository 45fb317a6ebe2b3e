#include "models/base/format.h"
#include "models/messages/scanner.h"

#include <ranges>

namespace topicscope {

QString ScanStatus::summary() const
{
    QString records = format::counted(scanned, "record");
    if (keys) {
        records = QString("the latest values of %1 in %2").arg(format::counted(*keys, "key"), records);
    }
    const char* matchWord = matched == 1 ? "match" : "matches";
    const QString found = filtered ? QString("%1 %2 in %3").arg(format::count(matched), matchWord, records) : records;
    const QString waiting =
        delays.empty() ? "" : QString(" Waiting for %1.").arg(format::counted(std::ssize(delays), "partition"));
    switch (state) {
    case State::Reading:
        return QString("Reading, %1: %2.").arg(format::percent(progress), found) + waiting;
    case State::Following:
        return QString("Tailing: %1 so far%2.").arg(found, problems.empty() ? "" : "; some are missing") + waiting;
    case State::Stopped:
        if (progress < 1 || !tail) {
            return QString("Incomplete: stopped at %1, with %2.").arg(format::percent(progress), found);
        }
        break;
    case State::CountReached:
    case State::Finished:
        break;
    }
    if (!problems.empty()) {
        return QString("Incomplete: %1; some records could not be read.").arg(found);
    }
    if (state != State::Finished) {
        return QString(state == State::Stopped ? "Stopped tailing: %1." : "Reached the record limit: %1.").arg(found);
    }
    if (unsearchable > 0) {
        return QString("Not fully searched: %1; %2 could not be decoded.").arg(found, format::count(unsearchable));
    }
    if (assumedOffsets > 0) {
        return QString("Read to the end of the time range: %1.").arg(found);
    }
    if (scanned == 0) {
        return whole ? "Complete: there are no records." : "Complete: the chosen range has no records.";
    }
    return (whole ? "Complete: %1, from start to end." : QString("Complete for the chosen range: %1.")).arg(found);
}

QStringList ScanStatus::details(qsizetype mostOfAKind) const
{
    QStringList lines;
    const auto addRest = [&](qsizetype count) {
        if (count > mostOfAKind) {
            lines.append(QString("And %1 more.").arg(format::count(count - mostOfAKind)));
        }
    };
    for (const Error& problem : problems | std::views::take(mostOfAKind)) {
        lines.append(problem.oneLine());
    }
    addRest(std::ssize(problems));
    // Without the advice, since the read tries again by itself.
    for (const Error& delay : delays | std::views::take(mostOfAKind)) {
        lines.append("Waiting for " + delay.summary);
    }
    addRest(std::ssize(delays));
    if (assumedOffsets > 0 && state == State::Finished) {
        lines.append(QString("The rest of the log (%1) was not read.").arg(format::counted(assumedOffsets, "offset")));
        lines.append(QString("It is assumed to hold nothing in the time range, because at least %1 records in a row "
                             "had later timestamps.")
                         .arg(format::count(limits::lateRecords)));
    }
    lines += notes.mid(0, mostOfAKind);
    addRest(notes.size());
    if (unsearchable > 0) {
        lines.append(QString("%1 could not be decoded for this search, so matches may have been missed:")
                         .arg(format::counted(unsearchable, "record")));
        const QStringList named = unreadable.mid(0, mostOfAKind);
        lines += named;
        if (unsearchable > named.size()) {
            lines.append(QString("And %1 more.").arg(format::count(unsearchable - named.size())));
        }
    }
    return lines;
}

} // namespace topicscope
