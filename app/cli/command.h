#pragma once

#include "app/program.h"
#include "models/cluster/metadata.h"
#include "models/messages/formats/codec.h"

#include <QJsonArray>
#include <QJsonObject>

namespace topicscope::cli {

/// Each takes its own arguments, the program's name first, and returns the exit code.
int topics(const QStringList& arguments);
int rates(const QStringList& arguments);
int route(const QStringList& arguments);
int lab(const QStringList& arguments);
int consume(const QStringList& arguments);
int produce(const QStringList& arguments);
int diagnose(const QStringList& arguments);
int groups(const QStringList& arguments);

/// Runs the work on a worker, and gives its exit code. An interrupt requests a stop, so that it can end in order.
int runInterruptibly(const std::function<int(const std::stop_token&)>& work);

void printLine(const QString& text);
void printJson(const QJsonObject& object);

/// The first row is the header.
using Table = QList<QStringList>;
/// In aligned columns, with a dash for an empty cell. A header alone is not printed.
void printTable(const Table& table);

template <class Range, class Convert = std::identity>
QJsonArray toJson(const Range& values, Convert convert = {})
{
    QJsonArray array;
    for (const auto& value : values) {
        array.append(std::invoke(convert, value));
    }
    return array;
}

inline QJsonValue orNull(std::optional<qint64> number)
{
    return number ? QJsonValue(*number) : QJsonValue();
}

/// The flag that is set. Wrong usage unless exactly one of them is.
Result<QString> oneOf(const QCommandLineParser& parser, const QStringList& flags);

/// Empty unless a flag is set that belongs to other actions.
QString misplacedFlag(const QCommandLineParser& parser, const QString& action,
                      const QMap<QString, QStringList>& actionsOfFlag);

/// Reports a failure itself, and then gives the exit code as the error.
tl::expected<Connection, int> openCluster(const QCommandLineParser& parser);

/// Absent if the option is. Wrong usage if it is not a whole number in the range.
Result<std::optional<int>> numberOption(const QCommandLineParser& parser, const QString& name, int least, int most);

/// The index of the option's value among the names, in any letter case; absent if the option is.
Result<std::optional<int>> choiceOption(const QCommandLineParser& parser, const QString& name,
                                        const QStringList& names);

/// --key-format, --value-schema and the like.
void addFormatOptions(QCommandLineParser& parser);
Result<TopicFormats> formatOptions(const QCommandLineParser& parser);

/// Reads --topic as Kafka's tool does: a regular expression for the whole name, in which a comma also means "or".
Result<std::function<bool(const Topic&)>> topicSelection(const QCommandLineParser& parser);

} // namespace topicscope::cli
