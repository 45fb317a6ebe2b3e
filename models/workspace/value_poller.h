#pragma once

#include "models/base/error.h"
#include "models/workspace/poller.h"

namespace topicscope {

/// Polls a subject that one call reads whole, and keeps the latest result.
template <class Value>
class ValuePoller : public Poller {
public:
    /// Runs on a worker thread.
    using Read = std::function<Result<Value>(const std::stop_token&)>;

    explicit ValuePoller(Clock::duration interval, Read read = {}) : m_interval(interval), m_read(std::move(read)) {}

    /// Absent until the first read has ended.
    [[nodiscard]] const std::optional<Result<Value>>& latest() const { return m_latest; }

    /// Turns to another subject, and forgets the result of the old one.
    void setRead(Read read)
    {
        m_read = std::move(read);
        m_latest.reset();
        restart();
        emit updated();
    }

    /// For a read that needs something of the GUI thread each time, such as the latest metadata.
    void prepareEachRead(std::function<Read()> prepare) { m_prepare = std::move(prepare); }

    /// Keeps polling without a viewer, at that interval.
    void pollInBackground(Clock::duration interval)
    {
        m_backgroundInterval = interval;
        reschedule();
    }

protected:
    [[nodiscard]] bool wanted() const override { return viewed() || m_backgroundInterval; }

    void poll() override
    {
        if (!m_read && !m_prepare) {
            return;
        }
        run(m_prepare ? m_prepare() : m_read, [this](Result<Value> result) {
            m_latest = std::move(result);
            markRead();
            emit updated();
        });
    }

    [[nodiscard]] Clock::duration ownInterval() const override
    {
        // Brokers log each refusal, so a refused request is not repeated soon.
        const bool refused = m_latest && !*m_latest && m_latest->error().kind == ErrorKind::NotAuthorized;
        if (refused) {
            return std::chrono::minutes(1);
        }
        return viewed() ? m_interval : m_backgroundInterval.value_or(m_interval);
    }

private:
    Clock::duration m_interval;
    std::optional<Clock::duration> m_backgroundInterval;
    Read m_read;
    std::function<Read()> m_prepare;
    std::optional<Result<Value>> m_latest;
};

} // namespace topicscope
