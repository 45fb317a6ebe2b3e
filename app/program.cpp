#include "app/program.h"

#include "models/cluster/task.h"
#include "models/profiles/client_config.h"
#include "models/profiles/profile_store.h"

#include <QCoreApplication>
#include <QRegularExpression>
#include <QSocketNotifier>

#include <sys/eventfd.h>

#include <csignal>
#include <cstdio>

namespace topicscope {
namespace {

int interruptEvent = -1;

Result<Profile> withConfig(Profile profile, const QString& path)
{
    return readClientConfig(path).map([&](const ClientConfig& config) {
        if (!config.ignored.isEmpty()) {
            printMessage(QString("Ignored in %1: %2.").arg(path, config.ignored.join(", ")));
        }
        if (!config.bootstrapServers.isEmpty() && !profile.bootstrapServers.isEmpty() &&
            config.bootstrapServers != profile.bootstrapServers) {
            printMessage(QString("Connecting to %1, not to the servers in %2.").arg(profile.bootstrapServers, path));
        }
        config.applyTo(profile);
        return profile;
    });
}

} // namespace

void addConnectionOptions(QCommandLineParser& parser)
{
    parser.addOption({{"bootstrap-server", "broker-list"}, "The Kafka servers to connect to.", "host:port,..."});
    parser.addOption({"schema-registry", "The address of a Confluent-compatible schema registry.", "url"});
    parser.addOption({"profile", "A connection saved in the window.", "name"});
    parser.addOption({"command-config", "A Java client.properties or a kcat config, for TLS and SASL.", "file"});
    parser.addOption({"read-only", "Refuse every change to the cluster."});
}

std::optional<int> parseArguments(QCommandLineParser& parser, const QStringList& arguments, int positionalCount)
{
    parser.addOption({{"h", "help"}, "Show this help."});
    parser.addOption({"version", "Show the version."});
    const bool parsed = parser.parse(arguments);
    if (parser.unknownOptionNames().contains("zookeeper")) {
        return reportWrongUsage(
            "--zookeeper is gone: Kafka's clients talk to the brokers, and Kafka 4 has no ZooKeeper.\n"
            "Use --bootstrap-server with a broker's address, which is often on port 9092.");
    }
    if (!parsed) {
        return reportWrongUsage(parser.errorText());
    }
    if (parser.isSet("help")) {
        const QString help = parser.helpText().replace(arguments.front() + " [options]",
                                                       QCoreApplication::applicationName() + " [options]");
        std::fputs(qUtf8Printable(help), stdout);
        return Success;
    }
    if (parser.isSet("version")) {
        std::puts("Topicscope " TOPICSCOPE_VERSION);
        return Success;
    }
    if (parser.positionalArguments().size() > positionalCount) {
        return reportWrongUsage(
            QString("Unexpected argument '%1'.").arg(parser.positionalArguments()[positionalCount]));
    }
    return std::nullopt;
}

Result<std::optional<Profile>> namedCluster(const QCommandLineParser& parser)
{
    if (parser.isSet("bootstrap-server") && parser.isSet("profile")) {
        return fail(ErrorKind::InvalidInput, "Give either --bootstrap-server or --profile, not both.");
    }
    if (!parser.isSet("profile") && !parser.isSet("bootstrap-server") && !parser.isSet("command-config")) {
        return std::nullopt;
    }
    auto profile = parser.isSet("profile") ? ProfileStore().find(parser.value("profile"))
                                           : Profile{.bootstrapServers = parser.value("bootstrap-server")};
    if (profile && parser.isSet("command-config")) {
        profile = withConfig(*profile, parser.value("command-config"));
    }
    if (!profile) {
        return Failure(profile.error());
    }
    return parseEndpoints(profile->bootstrapServers).map([&](const std::vector<Endpoint>& endpoints) {
        profile->name = profile->name.isEmpty() ? endpoints.front().text() : profile->name;
        profile->readOnly = profile->readOnly || parser.isSet("read-only");
        if (parser.isSet("schema-registry")) {
            profile->schemaRegistry = parser.value("schema-registry");
        }
        for (const SettingKind* kind : missingSecrets(profile->settings)) {
            profile->settings.insert(kind->key, qEnvironmentVariable(qPrintable(kind->variable())));
        }
        return std::optional(*profile);
    });
}

QString terminalText(QString text)
{
    static const QRegularExpression controls(R"([\x00-\x08\x0b-\x1f\x7f-\x9f])");
    return text.replace(controls, QChar(QChar::ReplacementCharacter));
}

void printMessage(const QString& text)
{
    std::fprintf(stderr, "%s\n", qUtf8Printable(terminalText(text)));
}

int reportFailure(const Error& error)
{
    printMessage("Error: " + error.text().replace('\n', "\n  "));
    return Failed;
}

int reportWrongUsage(const QString& text)
{
    printMessage(text + "\nSee --help.");
    return WrongUsage;
}

int reportArgumentError(const Error& error)
{
    return error.kind == ErrorKind::InvalidInput ? reportWrongUsage(error.text()) : reportFailure(error);
}

void onInterrupt(std::function<void()> function)
{
    interruptEvent = eventfd(0, EFD_CLOEXEC);
    auto* notifier = new QSocketNotifier(interruptEvent, QSocketNotifier::Read, QCoreApplication::instance());
    QObject::connect(notifier, &QSocketNotifier::activated, notifier, [notifier, function = std::move(function)] {
        notifier->setEnabled(false);
        function();
    });
    struct sigaction action{};
    action.sa_handler = [](int) { eventfd_write(interruptEvent, 1); };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        sigaction(signal, &action, nullptr);
    }
}

int leave(int exitCode, std::chrono::milliseconds patience)
{
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) {
        exitCode = reportFailure({ErrorKind::Storage, "The output could not be written."});
    }
    if (!awaitBackground(patience)) {
        std::_Exit(exitCode);
    }
    return exitCode;
}

} // namespace topicscope
