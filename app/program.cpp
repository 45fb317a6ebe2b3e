#include "app/program.h"

#include "models/cluster/task.h"
#include "models/profiles/client_config.h"
#include "models/profiles/profile_store.h"

#include <QCoreApplication>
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

Result<Profile> withPulsarOptions(Profile profile, const QCommandLineParser& parser)
{
    const bool pulsar = parser.isSet("pulsar-url") || forPulsar(profile.settings);
    if (pulsar ? parser.isSet("bootstrap-server") || parser.isSet("schema-registry")
               : parser.isSet("namespace") || parser.isSet("trusted-host")) {
        return fail(ErrorKind::InvalidInput,
                    pulsar ? "--bootstrap-server and --schema-registry are for Kafka, and this connection is to Pulsar."
                           : "--namespace and --trusted-host are for Pulsar.");
    }
    if (pulsar && usesSasl(profile.settings)) {
        return fail(ErrorKind::InvalidInput,
                    "--command-config holds a Kafka login, and --pulsar-url needs Pulsar's client.conf.");
    }
    profile.setPulsar(pulsar);
    for (const auto& [flag, key] :
         {std::pair{"namespace", "pulsar.namespaces"}, {"trusted-host", "pulsar.trusted.hosts"}}) {
        if (parser.isSet(flag)) {
            profile.settings.insert(key, parser.values(flag).join(", "));
        }
    }
    // Only for an address typed here: a token must not follow the user to a saved connection that has none.
    if (parser.isSet("pulsar-url") && !parser.isSet("command-config") &&
        !qEnvironmentVariableIsEmpty(qPrintable(findSettingKind("pulsar.token")->variable()))) {
        profile.settings.insert("pulsar.authentication", "token");
    }
    return profile;
}

} // namespace

void addConnectionOptions(QCommandLineParser& parser)
{
    parser.addOption({{"bootstrap-server", "broker-list"}, "The Kafka servers to connect to.", "host:port,..."});
    parser.addOption({"pulsar-url", "The web service of a Pulsar cluster, such as http://host:8080.", "url"});
    parser.addOption({"namespace", "With Pulsar: list only this tenant or tenant/namespace. May be repeated.", "name"});
    parser.addOption({"trusted-host",
                      "With Pulsar: a broker that may get the credentials after a redirect. * is any text.", "host"});
    parser.addOption({"schema-registry", "The address of a Confluent-compatible schema registry.", "url"});
    parser.addOption({"profile", "A connection saved in the window.", "name"});
    parser.addOption({"command-config", "A Java client.properties, a kcat config or a Pulsar client.conf.", "file"});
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

bool namesCluster(const QCommandLineParser& parser)
{
    return parser.isSet("profile") || parser.isSet("bootstrap-server") || parser.isSet("pulsar-url") ||
           parser.isSet("command-config");
}

Result<std::optional<Profile>> namedCluster(const QCommandLineParser& parser)
{
    if (parser.isSet("pulsar-url") && (parser.isSet("bootstrap-server") || parser.isSet("profile"))) {
        return fail(ErrorKind::InvalidInput, "Give only one of --bootstrap-server, --pulsar-url and --profile.");
    }
    if (parser.isSet("bootstrap-server") && parser.isSet("profile")) {
        return fail(ErrorKind::InvalidInput, "Give either --bootstrap-server or --profile, not both.");
    }
    if (!namesCluster(parser)) {
        return std::nullopt;
    }
    auto profile =
        parser.isSet("profile")
            ? ProfileStore().find(parser.value("profile"))
            : Profile{.bootstrapServers = parser.value(parser.isSet("pulsar-url") ? "pulsar-url" : "bootstrap-server")};
    if (profile && parser.isSet("command-config")) {
        profile = withConfig(*profile, parser.value("command-config"));
    }
    profile = profile.and_then([&](const Profile& named) { return withPulsarOptions(named, parser); });
    if (!profile) {
        return Failure(profile.error());
    }
    return profile->firstServer().map([&](const QString& server) {
        profile->name = profile->name.isEmpty() ? server : profile->name;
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
    std::replace_if(
        text.begin(), text.end(),
        [](QChar each) { return each.category() == QChar::Other_Control && each != '\t' && each != '\n'; },
        QChar(QChar::ReplacementCharacter));
    return text;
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
