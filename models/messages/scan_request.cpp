#include "models/messages/scan_request.h"

#include "models/base/bytes.h"
#include "models/cluster/limits.h"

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
    // The comma in a quantifier such as {1,3} is not a list separator.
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

} // namespace topicscope
