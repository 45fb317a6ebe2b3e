#include "models/pulsar/names.h"

#include "models/cluster/metadata.h"

#include <QUrl>

namespace topicscope::pulsar {

namespace {

const QString partitionMark = "-partition-";

} // namespace

QString fullTopicName(const QString& topic, const QString& homeNamespace)
{
    if (topic.isEmpty() || topic.contains("://")) {
        return topic;
    }
    return "persistent://" + (topic.contains('/') ? topic : homeNamespace + '/' + topic);
}

bool isTransient(const QString& topic)
{
    return topic.startsWith("non-persistent://");
}

bool isSystemTopic(const QString& topic)
{
    return namespaceOf(topic) == "pulsar/system" || topic.section('/', 4).startsWith("__");
}

QString partitionName(const QString& topic, int partition)
{
    return topic + partitionMark + QString::number(partition);
}

std::optional<std::pair<QString, int>> splitPartition(const QString& name)
{
    const qsizetype mark = name.lastIndexOf(partitionMark);
    if (mark < 0) {
        return std::nullopt;
    }
    const std::pair parts(name.first(mark), name.sliced(mark + partitionMark.size()).toInt());
    return parts.second >= 0 && partitionName(parts.first, parts.second) == name ? std::optional(parts) : std::nullopt;
}

QString encoded(const QString& segment)
{
    // A segment of only dots, such as "..", would be resolved as a relative path.
    return QString::fromLatin1(QUrl::toPercentEncoding(segment, {}, segment.count('.') == segment.size() ? "." : ""));
}

QString pathOf(const QString& topic)
{
    return QStringList{encoded(topic.section(':', 0, 0)), encoded(topic.section('/', 2, 2)),
                       encoded(topic.section('/', 3, 3)), encoded(topic.section('/', 4))}
        .join('/');
}

} // namespace topicscope::pulsar
