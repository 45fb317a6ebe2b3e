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

protected:
    void poll() override
    {
        if (!m_read) {
            return;
        }
        run(m_read, [this](Result<Value> result) {
            m_latest = std::move(result);
            markRead();
            emit updated();
        });
    }

    [[nodiscard]] Clock::duration ownInterval() const override
    {
        // Brokers log each refusal, so a refused request is not repeated soon.
        const bool refused = m_latest && !*m_latest && m_latest->error().kind == ErrorKind::NotAuthorized;
        return refused ? std::chrono::minutes(1) : m_interval;
    }

private:
    Clock::duration m_interval;
    Read m_read;
    std::optional<Result<Value>> m_latest;
};

} // namespace topicscope
