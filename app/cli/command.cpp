#include "app/cli/command.h"

#include <QJsonDocument>
#include <QRegularExpression>

#include <cstdio>

namespace topicscope::cli {

void printLine(const QString& text)
{
    std::puts(qUtf8Printable(terminalText(text)));
}

void printJson(const QJsonObject& object)
{
    std::puts(QJsonDocument(object).toJson(QJsonDocument::Compact).constData());
}

tl::expected<Connection, int> openCluster(const QCommandLineParser& parser)
{
    const auto profile = namedCluster(parser);
    if (!profile) {
        return tl::unexpected(reportArgumentError(profile.error()));
    }
    if (!*profile) {
        return tl::unexpected(reportWrongUsage("Name a cluster with --bootstrap-server or --profile."));
    }
    auto connection = connectTo(**profile, {});
    if (!connection) {
        return tl::unexpected(reportFailure(connection.error()));
    }
    for (const Error& warning : connection->warnings) {
        printMessage("Warning: " + warning.summary);
    }
    return std::move(*connection);
}

Result<std::optional<int>> numberOption(const QCommandLineParser& parser, const QString& name, int least, int most)
{
    if (!parser.isSet(name)) {
        return std::nullopt;
    }
    bool isNumber = false;
    const int value = parser.value(name).toInt(&isNumber);
    if (!isNumber || value < least || value > most) {
        return fail(ErrorKind::InvalidInput,
                    QString("--%1 takes a whole number from %2 to %3, not '%4'.")
                        .arg(name, QString::number(least), QString::number(most), parser.value(name)));
    }
    return value;
}

Result<std::function<bool(const Topic&)>> topicSelection(const QCommandLineParser& parser)
{
    // The comma in a count such as {1,3} is the expression's own.
    const QString text =
        parser.isSet("topic")
            ? parser.values("topic").join('|').remove(' ').replace(QRegularExpression(R"(,(?!\d*\}))"), "|")
            : ".*";
    const QRegularExpression pattern(QRegularExpression::anchoredPattern(text));
    if (!pattern.isValid()) {
        return fail(ErrorKind::InvalidInput,
                    QString("--topic '%1' is not a regular expression: %2.").arg(text, pattern.errorString()));
    }
    return [pattern, withInternal = !parser.isSet("exclude-internal")](const Topic& topic) {
        return (withInternal || !topic.internal) && pattern.match(topic.name).hasMatch();
    };
}

} // namespace topicscope::cli
