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

/// A function that Qt carries to another thread. Qt's locks make that safe, but ThreadSanitizer cannot see them. The
/// flag repeats their ordering where it can, so that it reports only real races.
class CarriedFunction {
public:
    explicit CarriedFunction(std::function<void()> function) : m_function(std::move(function))
    {
        m_handedOver.store(true, std::memory_order_release);
    }
    CarriedFunction(const CarriedFunction&) = delete;
    CarriedFunction& operator=(const CarriedFunction&) = delete;
    ~CarriedFunction() { receive(); }

    /// Releases what the function captured before it returns.
    void callOnce()
    {
        receive();
        std::exchange(m_function, nullptr)();
    }

private:
    void receive() const { std::ignore = m_handedOver.load(std::memory_order_acquire); }

    std::function<void()> m_function;
    std::atomic<bool> m_handedOver;
};

class BackgroundWork : public QRunnable {
public:
    explicit BackgroundWork(std::function<void()> work) : m_work(std::move(work)) {}

    void run() override
    {
        m_work.callOnce();
        --unfinishedWork;
    }

private:
    CarriedFunction m_work;
};

struct PostedCall : QEvent {
    explicit PostedCall(std::function<void()> function) : QEvent(QEvent::User), call(std::move(function)) {}

    CarriedFunction call;
};

class GuiThreadInbox : public QObject {
public:
    GuiThreadInbox() { moveToThread(QCoreApplication::instance()->thread()); }

protected:
    void customEvent(QEvent* event) override { static_cast<PostedCall*>(event)->call.callOnce(); }
};

void postToGuiThread(std::function<void()> function)
{
    // Never destroyed, because a worker may post until the process ends.
    static auto* const inbox = new GuiThreadInbox;
    QCoreApplication::postEvent(inbox, new PostedCall(std::move(function)));
}

} // namespace

void runInBackground(std::function<void()> work)
{
    ++unfinishedWork;
    workers().start(new BackgroundWork(std::move(work)));
}

bool awaitBackground(std::chrono::milliseconds timeout)
{
    workers().waitForDone(static_cast<int>(timeout.count()));
    return unfinishedWork == 0;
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
    postToGuiThread([stop = m_stop, backlog = m_backlog, function = std::move(function)] {
        {
            const std::scoped_lock lock(backlog->mutex);
            --backlog->size;
        }
        backlog->shrunk.notify_all();
        if (!stop.stop_requested()) {
            function();
        }
    });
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
