#include "app/cli/command.h"

#include "models/base/task.h"
#include "models/messages/scan_request.h"
#include "models/profiles/keychain.h"

#include <QCoreApplication>
#include <QDateTime>
#include <QEventLoop>
#include <QJsonDocument>
#include <QRegularExpression>

#include <unistd.h>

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

Result<> printPending(std::string& bytes)
{
    static const bool isTerminal = isatty(STDOUT_FILENO) != 0;
    if (isTerminal) {
        bytes = terminalText(toText(bytes)).toStdString();
    }
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0;
    bytes.clear();
    return written ? Result<>() : fail(ErrorKind::Storage, "The output could not be written.");
}

QString utcText(qint64 ms)
{
    return QDateTime::fromMSecsSinceEpoch(ms, Qt::UTC).toString(Qt::ISODateWithMs);
}

Result<std::int64_t> parseLocalTime(const QString& text)
{
    return parseTime(text, Qt::LocalTime);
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

tl::expected<Profile, int> openProfile(const ConnectionArguments& given, ConnectionArguments::Need need)
{
    using Need = ConnectionArguments::Need;
    auto profile = given.profile(need);
    if (!profile) {
        return tl::unexpected(reportArgumentError(profile.error()));
    }
    if (!*profile) {
        static const QMap<Need, QString> hints{
            {Need::Brokers, "Name a cluster with --bootstrap-server, --pulsar-url or --profile."},
            {Need::Registry, "Name a schema registry with --schema-registry, --command-config or --profile."},
            {Need::Connect, "Name a Kafka Connect cluster with --connect-url, --command-config or --profile."}};
        return tl::unexpected(reportWrongUsage(hints[need]));
    }
    if (given.profileName && !(*profile)->secretsToAskFor().empty()) {
        QEventLoop waiting;
        Keychain::system()->read((*profile)->name, &waiting, [&](const Settings& secrets) {
            (*profile)->fillSecrets(secrets);
            waiting.quit();
        });
        waiting.exec();
    }
    for (const SettingKind* missing : (*profile)->secretsToAskFor()) {
        const Error error{ErrorKind::InvalidConfig,
                          QString("The secret %1 is missing.").arg(missing->key),
                          {},
                          QString("Set %1, or give it in --command-config.").arg(missing->variable())};
        static const QMap<SettingKind::Use, Need> services{{SettingKind::Use::Registry, Need::Registry},
                                                           {SettingKind::Use::Connect, Need::Connect}};
        const Need service = services.value(missing->use, Need::Brokers);
        if (service == need) {
            return tl::unexpected(reportFailure(error));
        }
        if (need == Need::Brokers && service == Need::Registry) {
            printMessage("Warning: " + error.oneLine());
        }
    }
    return **profile;
}

tl::expected<Connection, int> openCluster(const ConnectionArguments& given, const Purpose& purpose)
{
    const auto profile = openProfile(given, ConnectionArguments::Need::Brokers);
    if (!profile) {
        return tl::unexpected(profile.error());
    }
    auto connection = connectTo(*profile, {}, {.purpose = purpose, .checksConnect = false});
    if (!connection) {
        return tl::unexpected(reportFailure(connection.error()));
    }
    for (const Error& warning : connection->warnings) {
        // For a broker, the detail tells a dead port-forward from a wrong address.
        const QString cause = warning.kind == ErrorKind::AdvertisedUnreachable ? "\n  " + warning.detail : "";
        printMessage("Warning: " + warning.summary + cause + offeredOptions(warning));
    }
    return std::move(*connection);
}

void FormatArguments::declare(Options& options)
{
    const auto declarePart = [&](const QString& part, std::optional<int>& format, FormatChoice& choice,
                                 const QString& help) {
        options.choice("--" + part + "-format", "name", format, formatNames, help);
        options.text("--" + part + "-schema", "file", choice.schemaFile, "A schema file, in place of the registry.");
        options.text("--" + part + "-message", "name", choice.message, "The Protobuf message. Default: the first.");
        options.text("--" + part + "-subject", "name", choice.subject,
                     "The registry's subject to encode with. Default: TOPIC-" + part + '.');
    };
    declarePart("key", m_keyFormat, m_formats.key, "The format of the keys: one of " + formatNames.join(", ") + '.');
    declarePart("value", m_valueFormat, m_formats.value,
                "The format of the values, with the same choices as --key-format.");
}

void FormatArguments::suggest(Part part, Format format)
{
    std::optional<int>& chosen = part == Part::Key ? m_keyFormat : m_valueFormat;
    chosen = chosen.value_or(static_cast<int>(format));
}

Result<TopicFormats> FormatArguments::formats() const
{
    TopicFormats formats = m_formats;
    formats.key.format = static_cast<Format>(m_keyFormat.value_or(0));
    formats.value.format = static_cast<Format>(m_valueFormat.value_or(0));
    for (const auto& [part, choice] : {std::pair{"key", formats.key}, {"value", formats.value}}) {
        if (!choice.needsSchema() && choice != FormatChoice{choice.format}) {
            return invalid(QString("A schema needs --%1-format avro, protobuf or json-schema.").arg(part));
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

Result<TopicFilter> topicFilterOf(const QStringList& patterns, bool excludeInternal)
{
    const QString text = patterns.isEmpty() ? ".*" : anyOfList(patterns.join('|'));
    const QRegularExpression pattern(QRegularExpression::anchoredPattern(text));
    if (!pattern.isValid()) {
        return fail(ErrorKind::InvalidInput,
                    QString("--topic '%1' is not a regular expression: %2.").arg(text, pattern.errorString()));
    }
    return [pattern, names = patterns, withInternal = !excludeInternal](const Topic& topic) {
        return (withInternal || !topic.internal) && (matchesTopic(pattern, topic.name) || names.contains(topic.name) ||
                                                     names.contains(shortName(topic.name)));
    };
}

} // namespace topicscope::cli
