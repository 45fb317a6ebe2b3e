#include "models/base/task.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace topicscope {
namespace {

constexpr int maxBacklog = 4;

std::atomic<int> unfinishedWork = 0;

QThreadPool& workers()
{
    // Never destroyed: a destructor would wait without limit for a worker that is stuck in a name lookup.
    static QThreadPool* const pool = [] {
        auto* created = new QThreadPool;
        // Workers mostly wait on the network, and none may queue behind another.
        created->setMaxThreadCount(1024);
        // Idle threads are reused in turn, so with the default expiry of 30 s a few timers would keep alive all the
        // threads of a burst.
        created->setExpiryTimeout(3000);
        return created;
    }();
    return *pool;
}

} // namespace

void runInBackground(std::function<void()> work)
{
    ++unfinishedWork;
    workers().start([work = std::move(work)]() mutable {
        work();
        // What the work captured is released before the work counts as finished.
        work = nullptr;
        --unfinishedWork;
    });
}

bool awaitBackground(std::chrono::milliseconds timeout)
{
    return workers().waitForDone(static_cast<int>(timeout.count()));
}

int backgroundWorkCount()
{
    return unfinishedWork;
}

bool awaitOrAbandon(std::function<void()> call, const std::stop_token& stop)
{
    if (stop.stop_requested()) {
        return false;
    }
    if (!stop.stop_possible()) {
        call();
        return true;
    }
    struct Progress {
        std::mutex mutex;
        std::condition_variable_any changed;
        bool returned = false;
    };
    const auto progress = std::make_shared<Progress>();
    // Not a thread of the pool, which the program would wait for at exit.
    std::thread caller([progress, call = std::move(call)] {
        call();
        const std::scoped_lock lock(progress->mutex);
        progress->returned = true;
        progress->changed.notify_all();
    });
    std::unique_lock lock(progress->mutex);
    const bool returned = progress->changed.wait(lock, stop, [&] { return progress->returned; });
    lock.unlock();
    if (returned) {
        caller.join();
    } else {
        caller.detach();
    }
    return returned;
}

void inParallel(qsizetype count, const std::function<void(qsizetype)>& work)
{
    std::atomic<qsizetype> next = 0;
    const auto drain = [&] {
        for (qsizetype index = next++; index < count; index = next++) {
            work(index);
        }
    };
    std::vector<std::jthread> others(std::clamp<qsizetype>(count - 1, 0, 7));
    std::ranges::generate(others, [&] { return std::jthread(drain); });
    drain();
}

struct TaskContext::Backlog {
    std::mutex mutex;
    std::condition_variable_any shrunk;
    int size = 0;
};

TaskContext::TaskContext(std::stop_token stop) : m_stop(std::move(stop)), m_backlog(std::make_shared<Backlog>()) {}

void TaskContext::post(std::function<void()> function) const
{
    {
        std::unique_lock lock(m_backlog->mutex);
        m_backlog->shrunk.wait(lock, m_stop, [this] { return m_backlog->size < maxBacklog; });
        if (m_stop.stop_requested()) {
            return;
        }
        ++m_backlog->size;
    }
    QMetaObject::invokeMethod(
        QCoreApplication::instance(),
        [stop = m_stop, backlog = m_backlog, function = std::move(function)] {
            {
                const std::scoped_lock lock(backlog->mutex);
                --backlog->size;
            }
            backlog->shrunk.notify_all();
            if (!stop.stop_requested()) {
                function();
            }
        },
        Qt::QueuedConnection);
}

void Task::start(std::function<void(const TaskContext&)> work)
{
    cancel();
    m_stop = {};
    m_running = true;
    runInBackground([this, work = std::move(work), context = TaskContext(m_stop.get_token())] {
        work(context);
        context.post([this] { m_running = false; });
    });
}

void Task::cancel()
{
    m_stop.request_stop();
    m_running = false;
}

} // namespace topicscope
