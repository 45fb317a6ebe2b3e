#pragma once

#include "models/base/clock.h"

#include <QString>

namespace topicscope {

/// When a polled value was last read, and its polling interval.
struct Age {
    /// Default-constructed if the value has not been read yet.
    Clock::time_point readAt;
    Clock::duration interval{};

    /// When the value becomes stale. One missed poll is tolerated.
    [[nodiscard]] Clock::time_point lateAt() const;
    [[nodiscard]] bool late() const;
    /// Such as "45 s ago".
    [[nodiscard]] QString text() const;
};

} // namespace topicscope
