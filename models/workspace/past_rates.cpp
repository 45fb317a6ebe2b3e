#include "models/workspace/past_rates.h"

#include "models/history/history_reader.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

/// The first sample of a connection has no rates yet.
RateSeries::const_iterator firstWithRates(const RateSeries& live)
{
    return std::ranges::find_if(live, [](const RateSlice& slice) { return Load::of(slice.rates).known > 0; });
}

qint64 startOf(const RateSlice& slice)
{
    return slice.frame->startMs();
}

} // namespace

void PastRates::clear()
{
    m_task.cancel();
    ++m_request;
    m_fromMs = m_toMs = m_viewMs = 0;
    m_retryAt.reset();
    m_loading = false;
    m_series.clear();
    m_notes.clear();
}

bool PastRates::cover(const Topic& topic, const RateSeries& live, qint64 fromMs, qint64 toMs,
                      const QString& historyPath)
{
    if (!sameTopicId(std::exchange(m_topicId, topic.id), topic.id)) {
        clear();
    }
    const qint64 nowMs = Clock::epochMs() / 1000 * 1000;
    const auto first = firstWithRates(live);
    const qint64 neededToMs = std::min({toMs, nowMs, first == live.end() ? nowMs : startOf(*first)});
    const qint64 viewMs = toMs - fromMs;
    const bool covered =
        fromMs >= m_fromMs && neededToMs <= m_toMs + std::max<qint64>(viewMs / 100, 5000) && 2 * viewMs > m_viewMs;
    if (topic.transient || neededToMs <= std::max<qint64>(fromMs, 0) ||
        (covered && !(m_retryAt && Clock::now() >= *m_retryAt))) {
        return false;
    }
    const auto pause = m_viewMs == 0 ? 0ms : 150ms;
    m_fromMs = fromMs;
    m_toMs = std::min(toMs, nowMs);
    m_viewMs = viewMs;
    m_retryAt.reset();
    m_loading = true;
    m_task.cancel();
    callAt(Clock::now() + pause, this, [this, topic, historyPath, request = ++m_request] {
        if (request == m_request) {
            load(topic, historyPath);
        }
    });
    return true;
}

void PastRates::load(const Topic& topic, const QString& historyPath)
{
    m_task.start(
        [this, cluster = m_cluster, topic, historyPath, fromMs = m_fromMs, toMs = m_toMs](const TaskContext& task) {
            const auto show = [&](const PastTraffic& traffic) {
                task.post([this, series = withRecordedRates(historyPath, topic.name, traffic.series()),
                           notes = traffic.notes, error = traffic.error, complete = traffic.complete] {
                    m_series = series;
                    m_notes = error ? notes + QStringList(error->summary) : notes;
                    m_loading = !complete;
                    if (complete && error) {
                        m_retryAt = Clock::now() + (error->kind == ErrorKind::NotAuthorized ? 5min : 15s);
                    }
                    emit updated();
                });
            };
            show(readPastTraffic(*cluster, {.topics = {topic}}, pastChartTimes(*cluster, topic, fromMs, toMs),
                                 task.stop(), show));
        });
}

RateSeries joinedRates(const RateSeries& past, const RateSeries& live)
{
    const auto first = firstWithRates(live);
    const qint64 liveFromMs = first == live.end() ? std::numeric_limits<qint64>::max() : startOf(*first);
    RateSeries joined(past.begin(), std::ranges::lower_bound(past, liveFromMs, {}, startOf));
    if (joined.empty()) {
        return live;
    }
    const qint64 pastToMs = joined.back().frame->endMs;
    std::copy_if(first, live.end(), std::back_inserter(joined),
                 [pastToMs](const RateSlice& slice) { return slice.frame->endMs > pastToMs; });
    return joined;
}

} // namespace topicscope
