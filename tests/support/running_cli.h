#pragma once

#include "tests/support/programs.h"

#include <QJsonDocument>
#include <QProcess>

namespace topicscope::test {

/// A command that prints JSON Lines until it is ended, for as long as this lives.
class RunningCli {
public:
    explicit RunningCli(const QStringList& arguments)
    {
        m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_process.start(cliProgram, arguments + QStringList("--json"));
    }

    ~RunningCli() { kill(); }

    void kill()
    {
        m_process.kill();
        m_process.waitForFinished();
    }

    /// Asks it to end, and returns its exit code, or -1 if it crashed or went on.
    int terminate()
    {
        m_process.terminate();
        return m_process.waitForFinished() && m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode()
                                                                                             : -1;
    }

    /// All that it has printed so far.
    const QList<QJsonObject>& lines()
    {
        while (m_process.canReadLine()) {
            m_lines.append(QJsonDocument::fromJson(m_process.readLine()).object());
        }
        return m_lines;
    }

private:
    QProcess m_process;
    QList<QJsonObject> m_lines;
};

} // namespace topicscope::test
