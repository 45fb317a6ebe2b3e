#include "app/program.h"

#include "models/base/task.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>
#include <QSocketNotifier>

#include <sys/eventfd.h>

#include <csignal>
#include <cstdio>

namespace topicscope {
namespace {

int interruptEvent = -1;

} // namespace

void useBundledPlugins()
{
    const QDir plugins(QCoreApplication::applicationDirPath() + "/../lib/topicscope/sasl2");
    if (plugins.exists() && !qEnvironmentVariableIsSet("SASL_PATH")) {
        qputenv("SASL_PATH", QFile::encodeName(plugins.canonicalPath()));
    }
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

QString offeredOptions(const Error& error)
{
    // The names are the brokers' own, and the line is meant to be pasted into a shell.
    QStringList entries = error.offeredMap.filter(QRegularExpression(R"(\A[-\w.:=\[\]]+\z)"));
    entries.replaceInStrings(QRegularExpression(R"(^(.*\[.*)$)"), R"('\1')");
    return entries.isEmpty()
               ? ""
               : "\n  With a port-forward for each, add: --address-map " + entries.join(" --address-map ");
}

int reportFailure(const Error& error)
{
    printMessage("Error: " + error.text().replace('\n', "\n  ") + offeredOptions(error));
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
