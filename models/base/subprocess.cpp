#include "models/base/subprocess.h"

#include "models/base/clock.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace topicscope {

QString helperProgram(const QString& name)
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../libexec/topicscope/" + name);
}

Subprocess::~Subprocess()
{
    if (!ended()) {
        killGroup();
        m_process.waitForFinished();
    }
}

/// The process may have started processes of its own.
void Subprocess::killGroup()
{
    if (const pid_t group = std::exchange(m_group, 0); group > 0) {
        ::kill(-group, SIGKILL);
    }
}

Result<> Subprocess::start(const ChildCommand& command)
{
    m_process.setChildProcessModifier([] {
        // Ctrl+C must reach only Topicscope, which then ends the child in order.
        setsid();
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        // A core file would hold the connection's secrets.
        const rlimit none{};
        setrlimit(RLIMIT_CORE, &none);
    });
    // Topicscope's own variables hold passwords and tokens.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& name : environment.keys().filter(QRegularExpression("^TOPICSCOPE_"))) {
        environment.remove(name);
    }
    for (const auto& [name, value] : command.variables.asKeyValueRange()) {
        environment.insert(name, value);
    }
    m_process.setProcessEnvironment(environment);
    m_process.start(command.program, command.arguments);
    if (!m_process.waitForStarted()) {
        return fail(ErrorKind::Other, QString("%1 could not be started.").arg(command.program),
                    m_process.errorString());
    }
    m_group = static_cast<pid_t>(m_process.processId());
    return {};
}

void Subprocess::wait()
{
    constexpr qsizetype keptErrorBytes = 2000;
    m_process.waitForReadyRead(20);
    m_errors = (m_errors + m_process.readAllStandardError()).right(keptErrorBytes);
    if (ended()) {
        killGroup();
    }
}

Result<QString> Subprocess::output(const std::stop_token& stop)
{
    for (const auto deadline = Clock::now() + std::chrono::minutes(1); !ended() && Clock::now() < deadline; wait()) {
        if (stop.stop_requested()) {
            return cancelled();
        }
    }
    if (!ended() || m_process.exitStatus() != QProcess::NormalExit || m_process.exitCode() != 0) {
        return fail(ErrorKind::Other, QString("%1 failed.").arg(m_process.program()), lastWords());
    }
    return QString::fromLocal8Bit(m_process.readAll()).trimmed();
}

QString Subprocess::lastWords() const
{
    const QString ending = QString(m_process.exitStatus() == QProcess::CrashExit ? "Signal %1." : "Exit code %1.")
                               .arg(m_process.exitCode());
    return (QString::fromLocal8Bit(m_errors).trimmed() + '\n' + (ended() ? ending : "")).trimmed();
}

Result<QString> outputOf(const ChildCommand& command, const std::stop_token& stop)
{
    Subprocess child;
    return child.start(command).and_then([&] {
        child.closeInput();
        return child.output(stop);
    });
}

} // namespace topicscope
