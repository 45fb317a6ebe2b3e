#include "models/base/time_text.h"

#include <QDateTime>
#include <QRegularExpression>

namespace topicscope {

Result<std::int64_t> parseTime(const QString& text, Qt::TimeSpec zone)
{
    bool isNumber = false;
    if (const qint64 ms = text.toLongLong(&isNumber); isNumber && ms >= 0) {
        return ms;
    }
    static const QRegularExpression form(
        R"(^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?))? ?(Z|UTC|[+-]\d\d:?\d\d)?$)");
    const auto parts = form.match(text.trimmed().toUpper());
    const QString written = parts.captured(3).replace("UTC", "Z");
    const QDateTime time =
        QDateTime::fromString(parts.captured(1) + 'T' + (parts.capturedLength(2) > 0 ? parts.captured(2) : "00:00") +
                                  (written.isEmpty() && zone == Qt::UTC ? "Z" : written),
                              Qt::ISODateWithMs);
    if (!time.isValid() && written.isEmpty() && zone != Qt::UTC && parseTime(text, Qt::UTC)) {
        return invalid(QString("'%1' does not exist in local time, because the clocks went forward.").arg(text),
                       "Give the time in UTC.");
    }
    if (!time.isValid() || time.toMSecsSinceEpoch() < 0) {
        return invalid(QString("'%1' is not a time.").arg(text.left(40)),
                       "Write it like 2025-03-31 14:05, 2025-03-31T12:05:00Z, or milliseconds since 1970.");
    }
    return time.toMSecsSinceEpoch();
}

QString timeText(std::int64_t ms, Qt::TimeSpec zone)
{
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(ms, zone);
    return time.isValid() && time.date().year() <= 9999 ? time.toString("yyyy-MM-dd HH:mm:ss.zzz")
                                                        : QString::number(ms);
}

} // namespace topicscope
