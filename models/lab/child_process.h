#pragma once

#include "models/base/clock.h"
#include "models/lab/child_frames.h"

#include <QProcess>

#include <stop_token>

namespace topicscope {

struct ChildCommand {
    QString program;
    QStringList arguments;
};

/// A process that never outlives this object or its thread. It must be used on the thread that made it.
class ChildProcess {
public:
    ChildProcess() = default;
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    Result<> start(const ChildCommand& command);
    /// Queues the frame. It is written while `receive` waits.
    void send(const FrameWriter& frame) { m_process.write(frame.frame()); }
    void closeInput() { m_process.closeWriteChannel(); }
    /// Returns nothing at the deadline, on a stop, or once the process has ended.
    std::optional<FrameReader> receive(Clock::time_point deadline, const std::stop_token& stop);
    /// Returns all that the process prints, or fails if it does not end well within a minute.
    Result<QString> output(const std::stop_token& stop);

    [[nodiscard]] bool ended() const { return m_process.state() == QProcess::NotRunning; }
    /// The end of what the process wrote to its standard error, and how it ended.
    [[nodiscard]] QString lastWords() const;

private:
    void wait();
    void killGroup();

    QProcess m_process;
    pid_t m_group = 0;
    QByteArray m_errors;
};

} // namespace topicscope
