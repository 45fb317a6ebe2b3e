#include "models/base/error.h"

#include <QStringList>

namespace topicscope {

QString Error::text() const
{
    QStringList lines{summary, detail, advice};
    lines.removeAll(QString());
    return lines.join('\n');
}

QString Error::oneLine() const
{
    QString line;
    for (const QString& part : text().split('\n', Qt::SkipEmptyParts)) {
        // The other side's text often lacks a full stop.
        if (!line.isEmpty()) {
            line += line.back().isLetterOrNumber() ? ". " : " ";
        }
        line += part;
    }
    return line;
}

bool Error::leavesDoubt() const
{
    return kind == ErrorKind::OutcomeUnknown || (!beforeSending && (isSilence() || inconclusive));
}

Failure fail(ErrorKind kind, const QString& summary, const QString& detail, const QString& advice)
{
    return Failure(Error{kind, summary, detail, advice});
}

Failure invalid(const QString& summary, const QString& advice)
{
    return fail(ErrorKind::InvalidInput, summary, {}, advice);
}

Error unsent(Error error)
{
    error.beforeSending = true;
    return error;
}

Failure cancelled()
{
    return fail(ErrorKind::Cancelled, "Cancelled.");
}

} // namespace topicscope
