#pragma once

#include "models/base/clock.h"
#include "models/base/subprocess.h"
#include "models/lab/child_frames.h"

namespace topicscope {

/// A subprocess that exchanges frames.
class ChildProcess : public Subprocess {
public:
    /// Queues the frame. It is written while `receive` waits.
    void send(const FrameWriter& frame) { process().write(frame.frame()); }
    /// Returns nothing at the deadline, on a stop, or once the process has ended.
    std::optional<FrameReader> receive(Clock::time_point deadline, const std::stop_token& stop);
};

} // namespace topicscope
