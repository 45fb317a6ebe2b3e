#include "models/profiles/sandbox.h"

#include <QCoreApplication>
#include <QDir>

#include <utility>

namespace topicscope {

Sandbox::Sandbox(QString launcher, QObject* parent) : QObject(parent), m_launcher(std::move(launcher)) {}

Sandbox::~Sandbox()
{
    release();
}

QString Sandbox::installedLauncher()
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/topicscope/sandbox/topicscope-sandbox");
}

void Sandbox::start()
{
    if (starting()) {
        return;
    }
    m_owning = true;
    m_lastLine.clear();
    // No parent: a cancelled launcher needs a moment to clean up, and destroying its QProcess would kill it.
    m_process = new QProcess;
    m_process->setReadChannel(QProcess::StandardError);
    connect(m_process, &QProcess::readyRead, this, &Sandbox::readProgress);
    connect(m_process, &QProcess::finished, this,
            [this](int code, QProcess::ExitStatus status) { finish(code == 0 && status == QProcess::NormalExit); });
    connect(m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            m_lastLine = QString("%1: %2").arg(m_launcher, m_process->errorString());
            finish(false);
        }
    });
    m_process->start(m_launcher, withOwner({"start", "--brokers", "4", "--owner"}));
}

void Sandbox::release()
{
    if (QProcess* process = std::exchange(m_process, nullptr)) {
        process->disconnect(this);
        connect(process, &QProcess::finished, process, &QObject::deleteLater);
        process->terminate();
    }
    if (std::exchange(m_owning, false)) {
        QProcess::startDetached(m_launcher, withOwner({"release"}));
    }
}

void Sandbox::readProgress()
{
    while (m_process && m_process->canReadLine()) {
        m_lastLine = QString::fromLocal8Bit(m_process->readLine()).trimmed();
        emit progressed(m_lastLine);
    }
}

void Sandbox::finish(bool succeeded)
{
    QProcess* process = std::exchange(m_process, nullptr);
    process->disconnect(this);
    process->deleteLater();
    if (succeeded) {
        emit started(QString::fromLocal8Bit(process->readAllStandardOutput()).trimmed());
    } else {
        m_owning = false;
        emit failed({ErrorKind::Other, "The local cluster could not start.", m_lastLine});
    }
}

QStringList Sandbox::withOwner(QStringList arguments) const
{
    return arguments << QString::number(QCoreApplication::applicationPid());
}

} // namespace topicscope
