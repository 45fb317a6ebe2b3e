#include "app/cli/command.h"

#include <QCoreApplication>

#include <algorithm>
#include <array>

using namespace topicscope;

namespace {

struct Command {
    const char* name;
    const char* summary;
    int (*run)(const QStringList&);
};

constexpr auto commands = std::to_array<Command>({
    {"topics", "List, describe, create, grow and delete topics", cli::topics},
    {"rates", "Print live rates for each partition", cli::rates},
    {"route", "Print the partition that a client gives each key", cli::route},
    {"lab", "Predict a scenario, or run it on real producers", cli::lab},
    {"consume", "Read, search or tail records", cli::consume},
    {"produce", "Send records from a file or standard input", cli::produce},
    {"diagnose", "Explain a topic's skew, and preview a resize", cli::diagnose},
    {"groups", "List, describe, reset and delete consumer groups or subscriptions", cli::groups},
});

QString overview()
{
    QString text = "Usage: topicscope-cli COMMAND [options]\n\nCommands:\n";
    for (const Command& command : commands) {
        text += QString("  %1%2\n").arg(QString(command.name).leftJustified(10), command.summary);
    }
    return text + "\nEach command has its own --help.";
}

int dispatch(QStringList arguments)
{
    // The connection may be named before the command.
    qsizetype position = 1;
    while (position < arguments.size() && arguments[position].startsWith('-')) {
        const bool takesValue =
            QStringList{"--bootstrap-server", "--broker-list", "--profile",   "--command-config", "--schema-registry",
                        "--zookeeper",        "--pulsar-url",  "--namespace", "--trusted-host"}
                .contains(arguments[position]);
        position += takesValue ? 2 : 1;
    }
    const QString name = arguments.value(position);
    if (const auto* command = std::ranges::find(commands, name, &Command::name); command != commands.end()) {
        arguments.removeAt(position);
        QCoreApplication::setApplicationName("topicscope-cli " + name);
        return command->run(arguments);
    }
    if (name == "help" || arguments.contains("--help") || arguments.contains("-h")) {
        cli::printLine(overview());
        return Success;
    }
    if (arguments.contains("--version") || arguments.contains("--zookeeper")) {
        QCommandLineParser parser;
        return parseArguments(parser, arguments).value_or(WrongUsage);
    }
    printMessage((name.isEmpty() ? "Name a command." : QString("There is no command '%1'.").arg(name)) + "\n\n" +
                 overview());
    return WrongUsage;
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    return leave(dispatch(QCoreApplication::arguments()));
}
