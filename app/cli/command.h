#pragma once

#include "app/connection_arguments.h"
#include "app/program.h"
#include "models/base/format.h"
#include "models/cluster/metadata.h"
#include "models/formats/codec.h"
#include "models/workspace/connection.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonObject>

namespace topicscope::cli {

// Each declares a command's options, and returns what runs the command once they are parsed.
Run topics(Options& options);
Run brokers(Options& options);
Run balance(Options& options);
Run rates(Options& options);
Run route(Options& options);
Run lab(Options& options);
Run consume(Options& options);
Run produce(Options& options);
Run query(Options& options);
Run copy(Options& options);
Run diagnose(Options& options);
Run producers(Options& options);
Run groups(Options& options);
Run schemas(Options& options);
Run configs(Options& options);
Run acls(Options& options);
Run connect(Options& options);
Run transactions(Options& options);
Run watch(Options& options);
Run report(Options& options);

/// Runs the work on a worker, and gives its exit code. An interrupt requests a stop, so that it can end in order.
int runInterruptibly(const std::function<int(const std::stop_token&)>& work);

void printLine(const QString& text);
void printJson(const QJsonObject& object);
/// Prints the bytes at once, and clears them. Only a pipe or a file gets them as they are: they could drive a terminal.
Result<> printPending(std::string& bytes);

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

inline QJsonValue textOrNull(const QString& text)
{
    return text.isEmpty() ? QJsonValue() : QJsonValue(text);
}

/// In ISO 8601, to the millisecond.
QString utcText(qint64 ms);
/// A time that names no zone is local.
Result<std::int64_t> parseLocalTime(const QString& text);

/// Each takes a negative figure as unknown.
inline QJsonValue knownOrNull(std::int64_t figure)
{
    return figure < 0 ? QJsonValue() : QJsonValue(qint64{figure});
}

inline QString knownOrUnknown(std::int64_t figure)
{
    return figure < 0 ? "unknown" : QString::number(figure);
}

// Each reports a failure itself, and then returns the exit code as the error.
tl::expected<Profile, int> openProfile(const ConnectionArguments& given, ConnectionArguments::Need need);
tl::expected<Connection, int> openCluster(const ConnectionArguments& given, const Purpose& purpose = {});

/// --key-format, --value-schema and the like.
class FormatArguments {
public:
    void declare(Options& options);
    /// For a part whose own option is not given.
    void suggest(Part part, Format format);
    [[nodiscard]] Result<TopicFormats> formats() const;

private:
    TopicFormats m_formats;
    std::optional<int> m_keyFormat;
    std::optional<int> m_valueFormat;
};

using TopicFilter = std::function<bool(const Topic&)>;

/// Reads --topic as Kafka's tool does: a regular expression for the whole name, in which a comma also means "or".
Result<TopicFilter> topicFilterOf(const QStringList& patterns, bool excludeInternal);

} // namespace topicscope::cli
