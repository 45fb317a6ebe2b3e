#include "models/lab/child_process.h"

#include <QRegularExpression>
#include <QtEndian>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace topicscope {

ChildProcess::~ChildProcess()
{
    if (!ended()) {
        killGroup();
        m_process.waitForFinished();
    }
}

/// A user's class may have started processes of its own.
void ChildProcess::killGroup()
{
    if (const pid_t group = std::exchange(m_group, 0); group > 0) {
        ::kill(-group, SIGKILL);
    }
}

Result<> ChildProcess::start(const ChildCommand& command)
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
    m_process.setProcessEnvironment(environment);
    m_process.start(command.program, command.arguments);
    if (!m_process.waitForStarted()) {
        return fail(ErrorKind::Other, QString("%1 could not be started.").arg(command.program),
                    m_process.errorString());
    }
    m_group = static_cast<pid_t>(m_process.processId());
    return {};
}

void ChildProcess::wait()
{
    constexpr qsizetype keptErrorBytes = 2000;
    m_process.waitForReadyRead(20);
    m_errors = (m_errors + m_process.readAllStandardError()).right(keptErrorBytes);
    if (ended()) {
        killGroup();
    }
}

std::optional<FrameReader> ChildProcess::receive(Clock::time_point deadline, const std::stop_token& stop)
{
    for (;; wait()) {
        if (const QByteArray length = m_process.peek(4);
            length.size() == 4 && m_process.bytesAvailable() >= 4LL + qFromBigEndian<quint32>(length.constData())) {
            m_process.skip(4);
            return FrameReader(m_process.read(qFromBigEndian<quint32>(length.constData())));
        }
        if (ended() || Clock::now() >= deadline || stop.stop_requested()) {
            return std::nullopt;
        }
    }
}

Result<QString> ChildProcess::output(const std::stop_token& stop)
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

QString ChildProcess::lastWords() const
{
    const QString ending = QString(m_process.exitStatus() == QProcess::CrashExit ? "Signal %1." : "Exit code %1.")
                               .arg(m_process.exitCode());
    return (QString::fromLocal8Bit(m_errors).trimmed() + '\n' + (ended() ? ending : "")).trimmed();
}

} // namespace topicscope
