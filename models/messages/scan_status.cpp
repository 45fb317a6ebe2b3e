#include "models/base/format.h"
#include "models/messages/scanner.h"

namespace topicscope {
namespace {

constexpr qsizetype mostLines = 5;

} // namespace

QString ScanStatus::summary() const
{
    const QString records = format::counted(scanned, "record");
    const char* matchWord = matched == 1 ? "match" : "matches";
    const QString found = filtered ? QString("%1 %2 in %3").arg(format::count(matched), matchWord, records) : records;
    switch (state) {
    case State::Reading:
        return QString("Reading, %1: %2.").arg(format::percent(progress), found);
    case State::Following:
        return QString("Tailing: %1 so far.").arg(found);
    case State::CountReached:
        return QString("Incomplete: stopped at the count, with %1.").arg(found);
    case State::Stopped:
        return progress < 1 ? QString("Incomplete: stopped at %1, with %2.").arg(format::percent(progress), found)
                            : QString("Stopped tailing: %1.").arg(found);
    case State::Finished:
        break;
    }
    if (!problems.empty()) {
        return QString("Incomplete: %1; some partitions could not be read.").arg(found);
    }
    if (scanned == 0) {
        return whole ? "Complete: there are no records." : "Complete: the chosen range has no records.";
    }
    const QString unsearched = blind > 0 ? QString(" %1 could not be decoded.").arg(format::count(blind)) : "";
    return (whole ? "Complete: %1, from start to end." : QString("Complete for the chosen range: %1.")).arg(found) +
           unsearched;
}

QStringList ScanStatus::details() const
{
    QStringList failures;
    for (const Error& problem : problems) {
        failures.append(problem.text().replace('\n', ' '));
    }
    QStringList lines;
    for (const QStringList& kind : {failures, notes}) {
        lines += kind.mid(0, mostLines);
        if (kind.size() > mostLines) {
            lines.append(QString("And %1 more.").arg(format::count(kind.size() - mostLines)));
        }
    }
    if (blind > 0) {
        lines.append(QString("%1 did not decode in the format that the search needs, so a match may hide there.")
                         .arg(format::counted(blind, "record")));
    }
    return lines;
}

} // namespace topicscope
