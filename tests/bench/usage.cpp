#include "tests/bench/usage.h"

#include "models/base/clock.h"

#include <QDir>
#include <QEventLoop>
#include <QTimer>

#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <fstream>

namespace {

std::atomic<std::int64_t> sendCalls = 0;

} // namespace

extern "C" ssize_t sendmsg(int fd, const msghdr* message, int flags)
{
    ++sendCalls;
    return syscall(SYS_sendmsg, fd, message, flags);
}

extern "C" ssize_t send(int fd, const void* bytes, size_t size, int flags)
{
    ++sendCalls;
    return syscall(SYS_sendto, fd, bytes, size, flags, nullptr, 0);
}

namespace topicscope::bench {

Usage Usage::of(qint64 process)
{
    const QString folder = QString("/proc/%1/").arg(process);
    std::string line;
    std::getline(std::ifstream(folder.toStdString() + "stat"), line);
    // From the third field on, as the second is a name that may hold spaces.
    const QStringList fields = QString::fromStdString(line).section(") ", -1).split(' ');
    if (fields.size() < 22) {
        qFatal("The process %lld has ended.", process);
    }
    const QFileInfoList files = QDir(folder + "fd").entryInfoList(QDir::System | QDir::Files);
    return {
        (fields[11].toDouble() + fields[12].toDouble()) / static_cast<double>(sysconf(_SC_CLK_TCK)),
        fields[21].toDouble() * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6, fields[17].toInt(),
        std::ranges::count_if(files, [](const QFileInfo& file) { return file.symLinkTarget().contains("socket:"); })};
}

double coresUsed(const QList<qint64>& processes, int seconds)
{
    const auto total = [&] {
        return std::accumulate(processes.begin(), processes.end(), 0.0,
                               [](double sum, qint64 each) { return sum + Usage::of(each).cpuSeconds; });
    };
    const double before = total();
    runFor(seconds * 1000);
    return (total() - before) / seconds;
}

std::int64_t requestsSent()
{
    return sendCalls;
}

void await(const char* what, const std::function<bool()>& holds)
{
    for (const auto deadline = Clock::now() + std::chrono::minutes(2); !holds(); runFor(2)) {
        if (Clock::now() > deadline) {
            qFatal("This never came about: %s", what);
        }
    }
}

void runFor(int milliseconds)
{
    QEventLoop loop;
    QTimer::singleShot(milliseconds, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace topicscope::bench
