#include "models/rates/past_traffic.h"

#include "models/base/task.h"

namespace topicscope {
namespace {

/// The clocks of producers may be ahead of ours by this much.
constexpr qint64 clockSkewMs = 300'000;

class PastLookups {
public:
    PastLookups(Cluster& cluster, const Metadata& part, const std::vector<qint64>& times, const std::stop_token& stop)
        : m_cluster(cluster), m_part(part), m_times(times), m_stop(stop), m_offsets(times.size())
    {
    }

    void readBounds()
    {
        m_ends = sweep(LogEnd::End);
        m_starts = sweep(LogEnd::Start);
        m_firstInFuture = sweep(AtTime{std::max(m_times.back(), Clock::epochMs()) + clockSkewMs});
        for (const Topic& topic : m_part.topics) {
            const auto sizes = m_cluster.messageIds() ? m_cluster.messageIds()->recordsPerOffset(topic, m_stop)
                                                      : std::vector<double>(topic.partitions.size(), 1);
            std::ranges::copy(sizes, std::back_inserter(m_recordsPerOffset));
        }
    }

    /// Looks up the times that are a multiple of `stride` into the list, and the last.
    void refine(size_t stride)
    {
        std::vector<size_t> due;
        for (size_t index = 0; index < m_times.size(); ++index) {
            if (m_offsets[index].empty() && (index % stride == 0 || index + 1 == m_times.size())) {
                due.push_back(index);
            }
        }
        // Between two times with the same offsets nothing was written, so there is nothing to ask.
        std::erase_if(due, [this](size_t index) { return fillIfIdle(index); });
        inParallel(std::ssize(due), [&](qsizetype i) { m_offsets[due[i]] = sweep(AtTime{m_times[due[i]]}); });
        // Read last, so that a deletion during the lookups makes a gap and not a spike.
        m_firstStored = sweep(AtTime{0});
    }

    [[nodiscard]] PastTraffic result() const
    {
        PastTraffic traffic{.error = m_error};
        for (size_t from = 0, to = 1; to < m_times.size(); ++to) {
            if (m_offsets[to].empty()) {
                continue;
            }
            PastInterval& interval = traffic.intervals.emplace_back(PastInterval{m_times[from], m_times[to]});
            for (size_t position = 0; position < m_ends.size(); ++position) {
                const std::int64_t end = m_offsets[to][position];
                interval.records.push_back(recordsBetween(position, m_offsets[from][position], end, traffic.notes));
                interval.ends.push_back(interval.records.back() < 0 ? unknownOffset : std::min(end, m_ends[position]));
            }
            from = to;
        }
        if (m_cluster.messageIds()) {
            traffic.notes.append("Past rates are estimates, from the average batch size.");
        }
        if (std::ranges::any_of(m_part.topics, [](const Topic& topic) {
                return topic.retention && topic.retention->cleanupPolicy.contains("compact");
            })) {
            traffic.notes.append("Compaction makes past rates less accurate: a removed record is counted at the time "
                                 "of an earlier record.");
        }
        return traffic;
    }

private:
    std::vector<std::int64_t> sweep(LogPosition position)
    {
        std::vector<std::int64_t> offsets;
        for (const OffsetReading& reading :
             m_cluster.offsetReader(m_part, position)->sweep(Clock::now() + std::chrono::seconds(10), m_stop)) {
            offsets.push_back(reading.offset);
            if (const std::scoped_lock lock(m_mutex); reading.offset == unknownOffset && !m_error) {
                m_error = reading.error ? *reading.error
                                        : Error{ErrorKind::Unreachable, m_cluster.dialect().text(Phrase::LeaderSilent)};
            }
        }
        return offsets;
    }

    bool fillIfIdle(size_t index)
    {
        const auto known = [](const std::vector<std::int64_t>& offsets) { return !offsets.empty(); };
        const auto after = std::find_if(m_offsets.begin() + index, m_offsets.end(), known);
        const auto before = std::find_if(m_offsets.rend() - index, m_offsets.rend(), known);
        if (after == m_offsets.end() || before == m_offsets.rend() || *before != *after) {
            return false;
        }
        m_offsets[index] = *after;
        return true;
    }

    std::int64_t recordsBetween(size_t position, std::int64_t from, std::int64_t to, QStringList& notes) const
    {
        const auto gap = [&notes](const char* reason) {
            if (!notes.contains(QLatin1String(reason))) {
                notes.append(reason);
            }
            return unknownOffset;
        };
        const std::int64_t end = m_ends[position];
        if (std::min({from, to, end, m_starts[position], m_firstStored[position], m_firstInFuture[position]}) < 0) {
            return gap("Some offsets could not be read.");
        }
        if (m_firstStored[position] == pastLastRecord && m_starts[position] < end) {
            return gap("Some records have no timestamp.");
        }
        // A lookup stops at the first record that is late enough, and so cannot see past one from the future.
        if (m_firstInFuture[position] < end - 1 && to >= m_firstInFuture[position]) {
            return gap("A record with a timestamp in the future hides the records after it.");
        }
        // Message ids do not tell whether older entries existed, so the interval of the oldest entry counts.
        const std::int64_t first = std::min(m_firstStored[position], end);
        if (m_cluster.messageIds() ? std::min(to, end) <= first : first > 0 && std::min(from, end) <= first) {
            return gap("Rates before the oldest stored record are unknown.");
        }
        const std::int64_t offsets = std::min(to, end) - std::min(from, end);
        return offsets < 0 ? gap("A log was truncated while it was being read.")
                           : std::llround(offsets * m_recordsPerOffset[position]);
    }

    Cluster& m_cluster;
    const Metadata& m_part;
    const std::vector<qint64>& m_times;
    const std::stop_token& m_stop;
    /// By time, then by partition. Empty for a time that has not been looked up.
    std::vector<std::vector<std::int64_t>> m_offsets;
    std::vector<std::int64_t> m_starts;
    std::vector<std::int64_t> m_ends;
    std::vector<std::int64_t> m_firstStored;
    std::vector<std::int64_t> m_firstInFuture;
    std::vector<double> m_recordsPerOffset;
    std::mutex m_mutex;
    std::optional<Error> m_error;
};

} // namespace

bool PastTraffic::idle() const
{
    std::int64_t most = unknownOffset;
    for (const PastInterval& interval : intervals) {
        std::ranges::for_each(interval.records, [&most](std::int64_t records) { most = std::max(most, records); });
    }
    return most == 0;
}

RateSeries PastTraffic::series() const
{
    RateSeries series;
    for (const PastInterval& interval : intervals) {
        auto frame = std::make_shared<Frame>(
            Frame{.endMs = interval.toMs, .spanMs = interval.toMs - interval.fromMs, .source = RateSource::Timestamps});
        for (const std::int64_t records : interval.records) {
            frame->rates.push_back(records < 0 ? unknownRate : static_cast<float>(1000.0 * records / frame->spanMs));
        }
        series.push_back({frame, frame->rates});
    }
    return series;
}

qint64 roundStepMs(qint64 spanMs, int mostIntervals)
{
    constexpr qint64 dayMs = 86'400'000;
    const qint64 leastMs = (spanMs + mostIntervals - 1) / mostIntervals;
    for (const qint64 seconds :
         {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10'800, 21'600, 43'200}) {
        if (seconds * 1000 >= leastMs) {
            return seconds * 1000;
        }
    }
    return (leastMs + dayMs - 1) / dayMs * dayMs;
}

std::vector<qint64> pastChartTimes(Cluster& cluster, const Topic& topic, qint64 fromMs, qint64 toMs)
{
    const int lookups = cluster.messageIds() ? limits::pastLookupsOneByOne : limits::pastLookups;
    const int intervals =
        std::clamp(lookups / std::max(topic.partitionCount(), 1), limits::leastPastIntervals, limits::pastIntervals);
    // The bounds are multiples of the step, so that a spike keeps its shape while the chart is panned.
    const qint64 stepMs = roundStepMs(toMs - fromMs, intervals - 2);
    std::vector<qint64> times;
    for (qint64 time = std::max<qint64>(fromMs - stepMs, 0) / stepMs * stepMs; time < toMs; time += stepMs) {
        times.push_back(time);
    }
    times.push_back(toMs);
    return times;
}

PastTraffic readPastTraffic(Cluster& cluster, const Metadata& part, const std::vector<qint64>& times,
                            const std::stop_token& stop, const std::function<void(const PastTraffic&)>& preview)
{
    constexpr size_t refinement = 4;
    PastLookups lookups(cluster, part, times, stop);
    lookups.readBounds();
    size_t stride = 1;
    while (times.size() / (stride * refinement) >= refinement) {
        stride *= refinement;
    }
    for (; stride > 1 && !stop.stop_requested(); stride /= refinement) {
        lookups.refine(stride);
        if (preview) {
            preview(lookups.result());
        }
    }
    lookups.refine(1);
    PastTraffic traffic = lookups.result();
    traffic.complete = true;
    return traffic;
}

} // namespace topicscope
