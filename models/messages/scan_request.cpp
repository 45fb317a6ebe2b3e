#include "models/messages/scan_request.h"

#include "models/cluster/limits.h"
#include "models/messages/formats/bytes.h"

#include <QDateTime>
#include <QRegularExpression>

#include <set>

namespace topicscope {

Result<std::vector<Topic>> TopicChoice::select(const Metadata& metadata) const
{
    if (!name.isEmpty()) {
        const Topic* topic = metadata.find(name);
        return topic ? Result<std::vector<Topic>>(std::vector{*topic}) : noSuchTopic(name);
    }
    for (const QString& text : {include, exclude}) {
        if (const QRegularExpression pattern(text); !pattern.isValid()) {
            return invalid(QString("'%1' is not a regular expression: %2.").arg(text, pattern.errorString()),
                           "Write .* for any characters.");
        }
    }
    const QRegularExpression included(QRegularExpression::anchoredPattern(include.isEmpty() ? ".*" : include));
    const QRegularExpression excluded(QRegularExpression::anchoredPattern(exclude));
    std::vector<Topic> topics;
    std::ranges::copy_if(metadata.topics, std::back_inserter(topics), [&](const Topic& topic) {
        return !topic.internal && matchesTopic(included, topic.name) && !matchesTopic(excluded, topic.name);
    });
    if (topics.empty()) {
        return fail(ErrorKind::NotFound, "No topic matches.", {},
                    "A pattern is a regular expression for the whole name, such as orders.*");
    }
    return topics;
}

bool matchesTopic(const QRegularExpression& pattern, const QString& topic)
{
    return pattern.match(topic).hasMatch() || (topic.contains('/') && pattern.match(shortName(topic)).hasMatch());
}

QString anyOfList(QString list)
{
    // The comma in a count such as {1,3} is the expression's own.
    return list.remove(' ').replace(QRegularExpression(R"(,(?!\d*\}))"), "|");
}

Result<QList<int>> parsePartitions(const QString& text)
{
    std::set<int> partitions;
    static const QRegularExpression form(R"(^(\d{1,9})(?:-(\d{1,9}))?$)");
    for (const QString& part : text.split(QRegularExpression("[,;\\s]+"), Qt::SkipEmptyParts)) {
        const auto match = form.match(part);
        const int first = match.captured(1).toInt();
        const int last = match.capturedLength(2) > 0 ? match.captured(2).toInt() : first;
        if (!match.hasMatch() || last < first || last >= limits::partitions) {
            return invalid(QString("'%1' is not a partition or a range of them.").arg(part.left(40)),
                           "Write them like 0, 3, 8-11.");
        }
        for (int partition = first; partition <= last; ++partition) {
            partitions.insert(partitions.end(), partition);
        }
    }
    return QList<int>(partitions.begin(), partitions.end());
}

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
        return invalid(QString("'%1' was skipped when the clocks went forward.").arg(text), "Give the time in UTC.");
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
