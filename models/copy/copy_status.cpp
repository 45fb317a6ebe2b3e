#include "models/base/format.h"
#include "models/copy/copy.h"

#include <QRegularExpression>

namespace topicscope {

bool CopyStatus::complete() const
{
    return ended && failed() == 0 && !error && scan.problems.empty() && earlierGaps.isEmpty() &&
           (sampled || progress.finished());
}

QString CopyStatus::summary() const
{
    const QString chosen = format::counted(records, "record");
    if (dryRun) {
        if (!ended) {
            return QString("Checking, %1: %2.").arg(format::percent(scan.progress), chosen);
        }
        if (sampled) {
            return QString("Checked the first %1, which is %2 of the range. Nothing is sent yet.")
                .arg(chosen, format::percent(scan.progress));
        }
        const bool whole = progress.finished() && !error && scan.problems.empty();
        return QString(whole ? "Checked %1%2. Nothing is sent yet." : "Incomplete: checked only %1%2. Nothing is sent.")
            .arg(chosen, resumed ? " that the earlier copy left" : "");
    }
    if (!ended) {
        return QString("Sending, %1: delivered %2 of %3 so far.")
            .arg(format::percent(scan.progress), format::count(report.delivered), chosen);
    }
    const QString delivered = format::counted(report.delivered, "record");
    if (complete()) {
        return QString(resumed ? "Complete: delivered the remaining %1." : "Complete: delivered %1.").arg(delivered);
    }
    QStringList shortfall{report.failureText(), refused > 0 ? format::count(refused) + " refused" : ""};
    shortfall.removeAll(QString());
    return QString("Incomplete: delivered %1%2.")
        .arg(delivered, shortfall.isEmpty() ? "" : "; " + shortfall.join(", "));
}

QStringList CopyStatus::details(qsizetype mostPartitions) const
{
    QStringList lines;
    const auto addList = [&](const QString& heading, const QStringList& items) {
        if (!items.isEmpty()) {
            lines << heading << items.mid(0, mostPartitions).replaceInStrings(QRegularExpression("^"), "    ");
        }
        if (items.size() > mostPartitions) {
            lines.append(QString("    And %1 more.").arg(format::count(items.size() - mostPartitions)));
        }
    };
    if (error) {
        lines.append(error->oneLine());
    }
    // Failures mostly share their explanation, which would push the place of the stop out of sight.
    QStringList explanations;
    for (const auto& [cause, count, numbers] : report.failures) {
        lines.append(format::counted(count, "record") + ": " + cause.summary);
        if (cause.kind != ErrorKind::Cancelled) {
            explanations << cause.detail << cause.advice;
        }
    }
    explanations.removeAll(QString());
    explanations.removeDuplicates();
    addList(QString("The destination would refuse %1:").arg(format::counted(refused, "record")), refusals);
    lines += scan.details();
    addList("An earlier run skipped these records:", earlierGaps);
    if (earlier) {
        addList(
            QString(
                "An earlier copy of these records stopped after %1. Starting over sends them again. Not yet copied:")
                .arg(format::count(earlier->tried)),
            earlier->remainingLines());
    }
    if (resumable()) {
        addList("Still to be sent:", progress.remainingLines());
    }
    const QString which = progress.wasKilled
                              ? QString("A run was killed, so up to %1 of these records, from the start of each range,")
                                    .arg(format::count(limits::unsettledRecords))
                              : "These records";
    addList(which + (progress.finished() && !dryRun ? " may be stored twice:" : " may be stored twice after resuming:"),
            progress.doubtfulLines());
    return lines + explanations + schemaWarnings + notes + report.notes;
}

} // namespace topicscope
