#include "app/program.h"

#include "models/cluster/task.h"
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

} // namespace

void addConnectionOptions(QCommandLineParser& parser)
{
    parser.addOption({{"bootstrap-server", "broker-list"}, "The Kafka servers to connect to.", "host:port,..."});
    parser.addOption({"schema-registry", "The address of a Confluent-compatible schema registry.", "url"});
    parser.addOption({"profile", "A connection saved in the window.", "name"});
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
    if (parser.isSet("profile")) {
        return ProfileStore().find(parser.value("profile")).map([&](Profile profile) {
            profile.schemaRegistry =
                parser.isSet("schema-registry") ? parser.value("schema-registry") : profile.schemaRegistry;
            return std::optional(profile);
        });
    }
    if (!parser.isSet("bootstrap-server")) {
        return std::nullopt;
    }
    const QString servers = parser.value("bootstrap-server");
    return parseEndpoints(servers).map([&](const std::vector<Endpoint>& endpoints) {
        return std::optional(Profile{endpoints.front().text(), servers, parser.value("schema-registry")});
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
