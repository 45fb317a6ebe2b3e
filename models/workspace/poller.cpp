#include "models/workspace/poller.h"

namespace topicscope {

using namespace std::chrono_literals;

void Poller::setChosenInterval(Clock::duration interval)
{
    m_chosenInterval = interval;
    reschedule();
}

void Poller::refresh(Clock::duration delay)
{
    m_refreshAt = std::min(Clock::now() + delay, m_refreshAt.value_or(Clock::time_point::max()));
    reschedule();
}

void Poller::addViewer()
{
    ++m_viewers;
    if (std::exchange(m_refreshWhenViewed, false)) {
        m_refreshAt = Clock::now();
    }
    reschedule();
}

void Poller::removeViewer()
{
    --m_viewers;
    reschedule();
}

void Poller::restart()
{
    m_task.cancel();
    m_startedAt = {};
    m_readAt = {};
    reschedule();
}

void Poller::reschedule()
{
    const int timer = ++m_pollTimer;
    if (m_task.running()) {
        watchAge();
        return;
    }
    // Between reads, the age needs watching only if the figures turn late before the next read starts.
    ++m_ageTimer;
    if (!wanted() && !m_refreshAt) {
        return;
    }
    const Clock::time_point regular = wanted() ? nextDue() : Clock::time_point::max();
    const Clock::time_point due = std::max(std::min(regular, m_refreshAt.value_or(regular)), Clock::now());
    callAt(due, this, [this, timer, due] {
        if (timer == m_pollTimer) {
            begin(due);
        }
    });
    if (wanted() && age().lateAt() < due) {
        watchAge();
    }
}

void Poller::begin(Clock::time_point due)
{
    const auto now = Clock::now();
    // After a stall of the GUI thread, the beat starts anew.
    m_startedAt = now - due < interval() / 10 ? due : now;
    if (m_refreshAt && *m_refreshAt <= std::max(now, due)) {
        m_refreshAt.reset();
    }
    poll();
    reschedule();
}

void Poller::watchAge()
{
    const int timer = ++m_ageTimer;
    if (m_readAt == Clock::time_point()) {
        return;
    }
    callAt(age().late() ? Clock::now() + 1s : age().lateAt(), this, [this, timer] {
        if (timer == m_ageTimer) {
            watchAge();
            emit aged();
        }
    });
}

} // namespace topicscope
