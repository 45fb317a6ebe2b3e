#pragma once

#include "models/base/clock.h"

#include <QPointer>

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>

namespace topicscope::test {

/// Replaces the program's time while it lives. Time moves only in `advance`, which the test's own thread calls.
class DrivenClock : public TimeSource {
public:
    DrivenClock();
    ~DrivenClock() override;

    /// Moves from each timer or sleeper to the next, and settles at each.
    void advance(Clock::duration duration);
    /// Runs events and due timers until every background worker has ended or sleeps.
    void settle();
    /// For threads that `settle` does not know of: waits until that many sleep.
    void awaitSleepers(size_t count);
    /// For the same threads: moves on while one sleeps, and never while they all work, until `done`.
    void advanceUntil(const std::function<bool()>& done);

    [[nodiscard]] Clock::time_point now() const override;
    [[nodiscard]] qint64 epochMs() const override;
    void sleepUntil(Clock::time_point time, const std::stop_token& stop) override;
    void callAt(Clock::time_point time, QObject* context, std::function<void()> function) override;

private:
    struct Sleeper {
        Clock::time_point until;
        std::stop_token stop;
    };

    struct Timer {
        QPointer<QObject> context;
        std::function<void()> function;
    };

    [[nodiscard]] size_t sleeperCount() const;
    bool fireDueTimers();

    mutable std::mutex m_mutex;
    std::condition_variable_any m_moved;
    Clock::time_point m_now{std::chrono::hours(1000)};
    std::list<Sleeper> m_sleepers;
    std::multimap<Clock::time_point, Timer> m_timers;
};

} // namespace topicscope::test
