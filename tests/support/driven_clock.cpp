#include "tests/support/driven_clock.h"

#include "models/base/task.h"

#include <QCoreApplication>
#include <QDeadlineTimer>

#include <thread>

namespace topicscope::test {

using namespace std::chrono_literals;

namespace {

/// Ends the test program if the condition never holds.
void spinUntil(const char* what, const std::function<bool()>& holds)
{
    const QDeadlineTimer patience(60s);
    while (!holds()) {
        if (patience.hasExpired()) {
            qFatal("The driven clock waited in vain for %s", what);
        }
        std::this_thread::yield();
    }
}

} // namespace

DrivenClock::DrivenClock()
{
    install(this);
}

DrivenClock::~DrivenClock()
{
    spinUntil("the workers to end", [] {
        QCoreApplication::sendPostedEvents();
        return backgroundWorkCount() == 0;
    });
    install(nullptr);
}

void DrivenClock::advance(Clock::duration duration)
{
    const Clock::time_point end = now() + duration;
    settle();
    while (now() < end) {
        {
            const std::scoped_lock lock(m_mutex);
            Clock::time_point next = m_timers.empty() ? end : std::min(end, m_timers.begin()->first);
            for (const Sleeper& sleeper : m_sleepers) {
                next = sleeper.until > m_now ? std::min(next, sleeper.until) : next;
            }
            m_now = next;
            m_moved.notify_all();
        }
        settle();
    }
}

void DrivenClock::settle()
{
    spinUntil("the workers to rest", [this] {
        const size_t asleep = sleeperCount();
        const bool resting = std::cmp_less_equal(backgroundWorkCount(), asleep);
        QCoreApplication::sendPostedEvents();
        return !fireDueTimers() && resting && sleeperCount() == asleep &&
               std::cmp_less_equal(backgroundWorkCount(), asleep);
    });
}

void DrivenClock::awaitSleepers(size_t count)
{
    spinUntil("a thread to sleep", [&] { return sleeperCount() >= count; });
}

void DrivenClock::advanceUntil(const std::function<bool()>& done)
{
    spinUntil("a thread to finish", [&] {
        if (sleeperCount() > 0) {
            advance(10ms);
        }
        return done();
    });
}

size_t DrivenClock::sleeperCount() const
{
    const std::scoped_lock lock(m_mutex);
    return std::ranges::count_if(
        m_sleepers, [this](const Sleeper& each) { return each.until > m_now && !each.stop.stop_requested(); });
}

bool DrivenClock::fireDueTimers()
{
    bool fired = false;
    while (!m_timers.empty() && m_timers.begin()->first <= now()) {
        const Timer timer = std::move(m_timers.extract(m_timers.begin()).mapped());
        if (timer.context) {
            timer.function();
        }
        fired = true;
    }
    return fired;
}

Clock::time_point DrivenClock::now() const
{
    const std::scoped_lock lock(m_mutex);
    return m_now;
}

qint64 DrivenClock::epochMs() const
{
    constexpr qint64 someDayMs = 1'767'225'600'000;
    return someDayMs + now().time_since_epoch() / 1ms;
}

void DrivenClock::sleepUntil(Clock::time_point time, const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    const auto sleeper = m_sleepers.insert(m_sleepers.end(), {time, stop});
    m_moved.wait(lock, stop, [&] { return m_now >= time; });
    m_sleepers.erase(sleeper);
}

void DrivenClock::callAt(Clock::time_point time, QObject* context, std::function<void()> function)
{
    m_timers.emplace(time, Timer{context, std::move(function)});
}

} // namespace topicscope::test
