#pragma once

#include "models/base/clock.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace topicscope::kafka::wire {

/// Carries replies from the channels' threads to the thread that waits for them.
template <class Item>
class Inbox {
public:
    void push(Item item)
    {
        {
            const std::scoped_lock lock(m_mutex);
            m_items.push_back(std::move(item));
        }
        m_arrived.notify_one();
    }

    /// Returns nothing if the inbox is still empty at the deadline or on a stop.
    std::optional<Item> pop(Clock::time_point deadline, const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        if (!m_arrived.wait_until(lock, stop, deadline, [this] { return !m_items.empty(); })) {
            return std::nullopt;
        }
        Item item = std::move(m_items.front());
        m_items.pop_front();
        return item;
    }

private:
    std::mutex m_mutex;
    std::condition_variable_any m_arrived;
    std::deque<Item> m_items;
};

} // namespace topicscope::kafka::wire
