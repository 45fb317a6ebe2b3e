#pragma once

#include "models/base/clock.h"

#include <algorithm>
#include <utility>

namespace topicscope {

/// How long a poller's reads take. It is the shorter of the last two, so that a single pause of a broker does not slow
/// the polling just when something is wrong.
class ReadCost {
public:
    void add(Clock::duration read) { m_usual = std::min(read, std::exchange(m_last, read)); }
    [[nodiscard]] Clock::duration usual() const { return m_usual; }

private:
    Clock::duration m_last{};
    Clock::duration m_usual{};
};

} // namespace topicscope
