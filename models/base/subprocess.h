#pragma once

#include "models/base/error.h"

#include <QMap>
#include <QProcess>

#include <stop_token>

namespace topicscope {

struct ChildCommand {
    QString program;
    QStringList arguments;
    /// Added to Topicscope's own environment.
    QMap<QString, QString> variables;
};

/// The path of one of the helper programs that are installed with Topicscope.
QString helperProgram(const QString& name);

/// A process that never outlives this object or its thread, and has no terminal. It must be used on the thread that
/// made it.
class Subprocess {
public:
    Subprocess() = default;
    Subprocess(const Subprocess&) = delete;
    Subprocess& operator=(const Subprocess&) = delete;
    ~Subprocess();

    Result<> start(const ChildCommand& command);
    void closeInput() { m_process.closeWriteChannel(); }
    /// Takes in what the process writes, for a few milliseconds.
    void wait();
    /// Returns all that the process prints, or fails if it does not end well within a minute.
    Result<QString> output(const std::stop_token& stop);

    [[nodiscard]] bool ended() const { return m_process.state() == QProcess::NotRunning; }
    /// The end of what the process wrote to its standard error, and how it ended.
    [[nodiscard]] QString lastWords() const;
    /// Returns the end of what the process wrote to its standard error, and forgets it.
    QString takeErrors() { return QString::fromLocal8Bit(std::exchange(m_errors, {})); }

protected:
    [[nodiscard]] QProcess& process() { return m_process; }

private:
    void killGroup();

    QProcess m_process;
    pid_t m_group = 0;
    QByteArray m_errors;
};

/// Runs the command to its end, with no input. Blocks.
Result<QString> outputOf(const ChildCommand& command, const std::stop_token& stop);

} // namespace topicscope
