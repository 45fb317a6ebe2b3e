#include "models/connect/connector.h"

namespace topicscope {

QString ConnectState::cause() const
{
    const QString mark = "\nCaused by: ";
    const qsizetype innermost = trace.lastIndexOf(mark);
    return trace.sliced(innermost < 0 ? 0 : innermost + mark.size()).section('\n', 0, 0).left(500);
}

QString Connector::group() const
{
    return type == "sink" ? config.value("consumer.override.group.id", "connect-" + name) : QString();
}

QStringList Connector::namedTopics() const
{
    return QString(config.value("topics") + ',' + config.value("topic")).remove(' ').split(',', Qt::SkipEmptyParts);
}

std::vector<int> Connector::failedTasks() const
{
    std::vector<int> ids;
    for (const auto& [id, task] : tasks.asKeyValueRange()) {
        if (task.failed()) {
            ids.push_back(id);
        }
    }
    return ids;
}

} // namespace topicscope
