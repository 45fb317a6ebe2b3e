// Runs a user's JavaScript partitioner for Topicscope. It is a process of its own because the engine has no memory
// limit.
#include "app/script/script_router.h"
#include "models/lab/child_router.h"

#include <QCoreApplication>
#include <QFile>
#include <QtEndian>

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

using namespace topicscope;

namespace {

/// The engine aborts, or follows a null pointer, when the system refuses it memory.
void reportCrash(int signal)
{
    constexpr std::string_view cause = "OutOfMemory\n";
    if (errno == ENOMEM) {
        std::ignore = write(STDERR_FILENO, cause.begin(), cause.size());
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

/// The limit is on top of what the engine and its libraries have taken to start.
bool limitMemory()
{
    QFile usage("/proc/self/statm");
    const rlim_t dataPages = usage.open(QIODevice::ReadOnly) ? usage.readAll().split(' ').value(5).toULongLong() : 0;
    const rlim_t bytes = dataPages * sysconf(_SC_PAGESIZE) + (rlim_t{limits::userCodeMiB} << 20);
    const rlimit limit{bytes, bytes};
    std::signal(SIGABRT, reportCrash);
    std::signal(SIGSEGV, reportCrash);
    return setrlimit(RLIMIT_DATA, &limit) == 0 || errno == EPERM;
}

std::optional<FrameReader> receive()
{
    quint32 length = 0;
    if (std::fread(&length, sizeof length, 1, stdin) != 1) {
        return std::nullopt;
    }
    QByteArray fields(qFromBigEndian(length), '\0');
    return std::fread(fields.data(), fields.size(), 1, stdin) == 1 ? std::optional(FrameReader(fields)) : std::nullopt;
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const auto setup = receive();
    if (!setup || !limitMemory()) {
        return 1;
    }
    ScriptRouter router(*setup);
    while (const auto records = receive()) {
        const QByteArray reply = router.answer(*records).frame();
        std::fwrite(reply.constData(), reply.size(), 1, stdout);
        std::fflush(stdout);
    }
    return 0;
}
