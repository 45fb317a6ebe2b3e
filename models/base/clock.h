#pragma once

#include <QtGlobal>

#include <chrono>
#include <functional>
#include <stop_token>

class QObject;

namespace topicscope {

/// A monotonic clock, for rates and deadlines.
struct Clock {
    using duration = std::chrono::steady_clock::duration;
    using time_point = std::chrono::steady_clock::time_point;

    static time_point now();
    /// Wall-clock time, in milliseconds since the epoch. Jumps if the user sets the system clock.
    static qint64 epochMs();
};

/// Blocks. Returns false as soon as a stop is requested.
bool sleepUntil(Clock::time_point time, const std::stop_token& stop);
/// Calls the function on the GUI thread at that time, unless `context` has been destroyed by then.
void callAt(Clock::time_point time, QObject* context, std::function<void()> function);

/// The source of time for `Clock`, `sleepUntil` and `callAt`. Tests install a fake, so that they never wait for real
/// time.
class TimeSource {
public:
    virtual ~TimeSource() = default;

    [[nodiscard]] virtual Clock::time_point now() const = 0;
    [[nodiscard]] virtual qint64 epochMs() const = 0;
    virtual void sleepUntil(Clock::time_point time, const std::stop_token& stop) = 0;
    virtual void callAt(Clock::time_point time, QObject* context, std::function<void()> function) = 0;

    /// Null restores the system's time.
    static void install(TimeSource* source);
};

/// The wall-clock time of a moment on the monotonic clock.
inline qint64 epochMsOf(Clock::time_point time)
{
    return Clock::epochMs() - (Clock::now() - time) / std::chrono::milliseconds(1);
}

inline double toSeconds(Clock::duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

inline Clock::duration fromSeconds(double seconds)
{
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

} // namespace topicscope
