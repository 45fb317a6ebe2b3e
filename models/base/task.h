#pragma once

#include "models/base/clock.h"

#include <QtGlobal>

#include <functional>
#include <memory>
#include <stop_token>
#include <utility>

namespace topicscope {

/// Runs `work` on a worker thread. The program waits for workers only at exit.
void runInBackground(std::function<void()> work);
/// Returns false if workers are still running after the timeout.
bool awaitBackground(std::chrono::milliseconds timeout);
/// How many calls of `runInBackground` have not returned yet.
int backgroundWorkCount();

/// Runs a call that cannot be interrupted, and waits until it returns or a stop is requested. Returns false on a stop.
/// The call then continues in the background, so it must own everything that it uses.
bool awaitOrAbandon(std::function<void()> call, const std::stop_token& stop);

/// Calls `work` with each index below `count`, from a few threads at once. Blocks.
void inParallel(qsizetype count, const std::function<void(qsizetype)>& work);

/// A worker's view of its task.
class TaskContext {
public:
    explicit TaskContext(std::stop_token stop);

    [[nodiscard]] const std::stop_token& stop() const { return m_stop; }
    /// Runs the function on the GUI thread unless the task is cancelled by then. Blocks while too many earlier posts
    /// are still queued.
    void post(std::function<void()> function) const;

private:
    struct Backlog;

    std::stop_token m_stop;
    std::shared_ptr<Backlog> m_backlog;
};

/// Background work that is cancelled when its owner is destroyed, or when the next work is started. Only posted
/// functions may touch the owner, which is safe because cancelling and delivery both happen on the GUI thread.
class Task {
public:
    Task() = default;
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    ~Task() { cancel(); }

    void start(std::function<void(const TaskContext&)> work);
    void cancel();
    [[nodiscard]] bool running() const { return m_running; }

    /// Hands what `work(stop_token)` returns to `done`, on the GUI thread.
    template <class Work, class Done>
    void run(Work work, Done done)
    {
        start([this, work = std::move(work), done = std::move(done)](const TaskContext& context) {
            auto result = std::make_shared<decltype(work(context.stop()))>(work(context.stop()));
            context.post([this, done, result] {
                m_running = false;
                done(std::move(*result));
            });
        });
    }

private:
    std::stop_source m_stop;
    bool m_running = false;
};

} // namespace topicscope
