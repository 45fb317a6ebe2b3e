#pragma once

#include "models/base/clock.h"

#include <QString>

namespace topicscope {

/// When a polled figure was read, and how often it is meant to be read.
struct Age {
    /// The default stands for a figure that has not been read yet.
    Clock::time_point readAt;
    Clock::duration interval{};

    /// When the figure stops counting as current. One missed poll is tolerated.
    [[nodiscard]] Clock::time_point lateAt() const;
    [[nodiscard]] bool late() const;
    /// Such as "45 s ago".
    [[nodiscard]] QString text() const;
};

} // namespace topicscope
