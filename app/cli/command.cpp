#include "app/cli/command.h"

#include "models/cluster/task.h"
#include "models/messages/scan_request.h"
#include "models/profiles/keychain.h"

#include <QCoreApplication>
#include <QEventLoop>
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

void printTable(const Table& table)
{
    std::vector<qsizetype> widths(table.front().size());
    for (const QStringList& row : table) {
        for (qsizetype i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], row[i].size());
        }
    }
    for (const QStringList& row : table.size() > 1 ? table : Table()) {
        QString line;
        for (qsizetype i = 0; i < row.size(); ++i) {
            line += (row[i].isEmpty() ? "-" : row[i]).leftJustified(widths[i] + 2);
        }
        printLine(line.trimmed());
    }
}

Result<QString> oneOf(const QCommandLineParser& parser, const QStringList& flags)
{
    QStringList chosen = flags;
    chosen.removeIf([&](const QString& each) { return !parser.isSet(each); });
    if (chosen.size() != 1) {
        return fail(ErrorKind::InvalidInput, "Give exactly one of --" + flags.join(", --") + '.');
    }
    return chosen.front();
}

QString misplacedFlag(const QCommandLineParser& parser, const QString& action,
                      const QMap<QString, QStringList>& actionsOfFlag)
{
    for (const auto& [flag, allowed] : actionsOfFlag.asKeyValueRange()) {
        if (parser.isSet(flag) && !allowed.contains(action)) {
            return QString("--%1 goes with --%2, not with --%3.").arg(flag, allowed.join(" or --"), action);
        }
    }
    return {};
}

tl::expected<Connection, int> openCluster(const QCommandLineParser& parser)
{
    auto profile = namedCluster(parser);
    if (!profile) {
        return tl::unexpected(reportArgumentError(profile.error()));
    }
    if (!*profile) {
        return tl::unexpected(reportWrongUsage("Name a cluster with --bootstrap-server, --pulsar-url or --profile."));
    }
    if (parser.isSet("profile") && !(*profile)->secretsToAskFor().empty()) {
        QEventLoop waiting;
        Keychain::system()->read((*profile)->name, &waiting, [&](const Settings& secrets) {
            fillSecrets((*profile)->settings, secrets);
            waiting.quit();
        });
        waiting.exec();
    }
    if (const auto missing = (*profile)->secretsToAskFor(); !missing.empty()) {
        return tl::unexpected(
            reportFailure({ErrorKind::InvalidConfig,
                           QString("The secret %1 is missing.").arg(missing[0]->key),
                           {},
                           QString("Set %1, or give it in --command-config.").arg(missing[0]->variable())}));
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

Result<std::optional<int>> choiceOption(const QCommandLineParser& parser, const QString& name, const QStringList& names)
{
    const auto plain = [](const QString& text) { return text.toLower().remove('-').remove('_'); };
    const auto found = std::ranges::find(names, plain(parser.value(name)), plain);
    if (parser.isSet(name) && found == names.end()) {
        return fail(ErrorKind::InvalidInput, QString("--%1 takes one of %2.").arg(name, names.join(", ")));
    }
    return found == names.end() ? std::nullopt : std::optional(static_cast<int>(found - names.begin()));
}

void addFormatOptions(QCommandLineParser& parser)
{
    for (const QString part : {"key", "value"}) {
        parser.addOptions({
            {part + "-format", part == "key" ? "One of " + formatNames.join(", ") + '.' : "The same, for values.",
             "name"},
            {part + "-schema", "A schema file, in place of the registry.", "file"},
            {part + "-message", "The Protobuf message. Default: the first.", "name"},
            {part + "-subject", "The registry's subject to encode with. Default: TOPIC-" + part + '.', "name"},
        });
    }
}

Result<TopicFormats> formatOptions(const QCommandLineParser& parser)
{
    TopicFormats formats;
    for (const auto& [part, choice] :
         {std::pair<QString, FormatChoice*>{"key", &formats.key}, {"value", &formats.value}}) {
        const auto format = choiceOption(parser, part + "-format", formatNames);
        if (!format) {
            return Failure(format.error());
        }
        *choice = {static_cast<Format>(format->value_or(0)), parser.value(part + "-schema"),
                   parser.value(part + "-message"), parser.value(part + "-subject")};
        if (!choice->needsSchema() && *choice != FormatChoice{choice->format}) {
            return fail(ErrorKind::InvalidInput,
                        QString("A schema needs --%1-format avro, protobuf or json-schema.").arg(part));
        }
    }
    return formats;
}

int runInterruptibly(const std::function<int(const std::stop_token&)>& work)
{
    const std::stop_source interrupt;
    onInterrupt([interrupt] { interrupt.request_stop(); });
    Task task;
    task.run([&](const std::stop_token&) { return work(interrupt.get_token()); }, QCoreApplication::exit);
    return QCoreApplication::exec();
}

Result<std::function<bool(const Topic&)>> topicSelection(const QCommandLineParser& parser)
{
    const QString text = parser.isSet("topic") ? anyOfList(parser.values("topic").join('|')) : ".*";
    const QRegularExpression pattern(QRegularExpression::anchoredPattern(text));
    if (!pattern.isValid()) {
        return fail(ErrorKind::InvalidInput,
                    QString("--topic '%1' is not a regular expression: %2.").arg(text, pattern.errorString()));
    }
    return [pattern, names = parser.values("topic"),
            withInternal = !parser.isSet("exclude-internal")](const Topic& topic) {
        return (withInternal || !topic.internal) && (matchesTopic(pattern, topic.name) || names.contains(topic.name) ||
                                                     names.contains(shortName(topic.name)));
    };
}

} // namespace topicscope::cli
