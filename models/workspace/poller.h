#pragma once

#include "models/base/age.h"
#include "models/base/task.h"

#include <QObject>

#include <optional>

namespace topicscope {

/// Reads one subject again and again, on a timer of its own, and knows how old its figures are.
/// It lives on the GUI thread and reads on a worker. Two reads of one poller never overlap.
class Poller : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] Age age() const { return {m_readAt, interval()}; }
    /// The time between reads that is in force.
    [[nodiscard]] Clock::duration interval() const { return std::max(ownInterval(), m_chosenInterval); }
    /// The user's choice. No subject is read more often than this, except on request.
    void setChosenInterval(Clock::duration interval);
    [[nodiscard]] Clock::duration chosenInterval() const { return m_chosenInterval; }

    /// Reads once after the delay, or after the read in progress, even if nothing views the subject.
    void refresh(Clock::duration delay = {});
    /// Has the next viewer start a read at once, whatever is left of the interval.
    void refreshWhenViewed() { m_refreshWhenViewed = true; }
    /// A page counts itself in while it shows the subject.
    void addViewer();
    void removeViewer();
    [[nodiscard]] bool viewed() const { return m_viewers > 0; }

signals:
    void updated();
    /// Every second while the figures are late, so that their age on screen keeps counting.
    void aged();

protected:
    /// Starts one read with `run`, or returns without one if there is nothing to read.
    virtual void poll() = 0;
    /// The shortest interval that suits the subject.
    [[nodiscard]] virtual Clock::duration ownInterval() const = 0;
    /// Whether to keep polling. By default, only while the subject is viewed.
    [[nodiscard]] virtual bool wanted() const { return viewed(); }
    [[nodiscard]] virtual Clock::time_point nextDue() const { return m_startedAt + interval(); }

    /// Hands what `work(stop_token)` returns to `done` on the GUI thread, and then schedules the next read.
    template <class Work, class Done>
    void run(Work work, Done done)
    {
        m_task.run(std::move(work), [this, done = std::move(done)](auto&& result) {
            done(std::forward<decltype(result)>(result));
            reschedule();
        });
    }

    /// Notes that the figures are current as of now.
    void markRead() { m_readAt = Clock::now(); }
    /// Abandons the read in progress and forgets the age, for when the subject has become another one.
    void restart();
    /// Call this whenever `wanted` or `nextDue` may have changed.
    void reschedule();
    /// When the latest read was due, which keeps a steady beat however long reads take.
    [[nodiscard]] Clock::time_point startedAt() const { return m_startedAt; }

private:
    void begin(Clock::time_point due);
    void watchAge();

    Clock::duration m_chosenInterval{};
    Clock::time_point m_startedAt;
    Clock::time_point m_readAt;
    std::optional<Clock::time_point> m_refreshAt;
    bool m_refreshWhenViewed = false;
    int m_viewers = 0;
    /// Each counts its timers, so that a timer which was replaced does nothing when it fires.
    int m_pollTimer = 0;
    int m_ageTimer = 0;
    Task m_task;
};

} // namespace topicscope
