#include "models/base/clock.h"

#include <QDateTime>
#include <QTimer>

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace topicscope {

namespace {

class SystemTime : public TimeSource {
public:
    [[nodiscard]] Clock::time_point now() const override { return std::chrono::steady_clock::now(); }
    [[nodiscard]] qint64 epochMs() const override { return QDateTime::currentMSecsSinceEpoch(); }

    void sleepUntil(Clock::time_point time, const std::stop_token& stop) override
    {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
    }

    void callAt(Clock::time_point time, QObject* context, std::function<void()> function) override
    {
        const auto delay = std::chrono::ceil<std::chrono::milliseconds>(std::max(time - now(), Clock::duration()));
        QTimer::singleShot(delay, Qt::PreciseTimer, context, std::move(function));
    }
};

std::atomic<TimeSource*> installedTime = nullptr;

TimeSource& timeSource()
{
    // Never destroyed, because a worker may still ask for the time while the program exits.
    static TimeSource* const system = new SystemTime;
    TimeSource* installed = installedTime;
    return installed ? *installed : *system;
}

} // namespace

Clock::time_point Clock::now()
{
    return timeSource().now();
}

qint64 Clock::epochMs()
{
    return timeSource().epochMs();
}

bool sleepUntil(Clock::time_point time, const std::stop_token& stop)
{
    timeSource().sleepUntil(time, stop);
    return !stop.stop_requested();
}

void callAt(Clock::time_point time, QObject* context, std::function<void()> function)
{
    timeSource().callAt(time, context, std::move(function));
}

void TimeSource::install(TimeSource* source)
{
    installedTime = source;
}

} // namespace topicscope
