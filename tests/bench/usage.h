#pragma once

#include <QCoreApplication>

namespace topicscope::bench {

/// What a process holds and has used, as Linux tells it.
struct Usage {
    double cpuSeconds = 0;
    double residentMb = 0;
    qsizetype threads = 0;
    qsizetype sockets = 0;

    static Usage of(qint64 process = QCoreApplication::applicationPid());
};

/// The share of one core that the processes use together, while the event loop runs for that long.
double coresUsed(const QList<qint64>& processes, int seconds);
/// Writes to sockets by this process, so far. One write may carry several pipelined requests.
std::int64_t requestsSent();
/// Runs the event loop, without the polling of QTest::qWait.
void runFor(int milliseconds);
/// Runs the event loop until the condition holds, and ends the program if it never does.
void await(const char* what, const std::function<bool()>& holds);

} // namespace topicscope::bench
