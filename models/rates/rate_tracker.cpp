#include "models/rates/rate_tracker.h"

namespace topicscope {

using std::chrono::milliseconds;

namespace {

/// An offset or counter that fell means a truncated log, a recreated topic, or a reloaded partition.
bool continues(const OffsetReading& last, const OffsetReading& next)
{
    return last.offset != unknownOffset && next.offset >= last.offset && next.counters.bytes >= last.counters.bytes &&
           (!last.counters.broker || last.counters.broker == next.counters.broker);
}

} // namespace

void RateTracker::setMetadata(const Metadata& metadata, Clock::time_point previousRead)
{
    Layout layout = Layout::of(metadata);
    if (layout == *m_layout) {
        return;
    }
    QHash<QString, TopicState> states;
    states.reserve(std::ssize(layout.topics));
    size_t hint = 0;
    for (Layout::Entry& entry : layout.topics) {
        // History keeps old layouts alive; sharing their strings keeps them small.
        if (const Layout::Entry* old = m_layout->find(entry.topic, hint); old && old->id == entry.id) {
            entry = {old->topic, old->id, entry.first, entry.count};
        }
        TopicState state = m_topics.take(entry.topic);
        if (state.baselines.empty() || !sameTopicId(state.id, entry.id)) {
            // A newly seen topic may be old and large and only just visible, so its baseline is unknown, not 0.
            state.baselines.assign(entry.count, {});
        } else if (std::ssize(state.baselines) < entry.count) {
            // Never shortened: a broker with stale metadata may briefly report the old count again.
            state.baselines.resize(entry.count, {{0, previousRead, {.bytes = m_withCounters ? 0 : unknownOffset}}});
        }
        if (!entry.id.isEmpty()) {
            state.id = entry.id;
        }
        states.emplace(entry.topic, std::move(state));
    }
    m_topics = std::move(states);
    m_layout = std::make_shared<Layout>(std::move(layout));
}

Sample RateTracker::add(const std::vector<OffsetReading>& readings, Clock::time_point now, qint64 wallMs)
{
    const auto count = static_cast<size_t>(m_layout->partitionCount);
    Frame frame{steadyWallMs(now, wallMs), m_interval.count(), m_layout, std::vector(count, unknownRate)};
    Sample sample{nullptr, std::vector(count, unknownOffset), std::vector(count, unknownOffset)};
    Frame bytes = m_withCounters ? frame : Frame();
    for (const Layout::Entry& entry : m_layout->topics) {
        auto& baselines = m_topics[entry.topic].baselines;
        for (int partition = 0; partition < entry.count; ++partition) {
            const int position = entry.first + partition;
            const OffsetReading& reading = readings[position];
            Baseline& baseline = baselines[partition];
            sample.ends[position] = reading.offset;
            if (reading.error) {
                sample.errors.resize(count);
                sample.errors[position] = reading.error;
            }
            if (reading.offset == unknownOffset) {
                continue;
            }
            if (reading.held) {
                sample.heldSince.insert(entry.topic, reading.time);
            } else {
                sample.answered = true;
            }
            const OffsetReading& last = baseline.reading;
            if (!continues(last, reading)) {
                baseline = {reading};
            } else if (const auto elapsed = reading.time - last.time;
                       elapsed >= std::min(m_interval, milliseconds(1000)) / 4) {
                sample.records[position] = reading.offset - last.offset;
                const double seconds = toSeconds(elapsed);
                baseline = {reading, static_cast<float>(sample.records[position] / seconds),
                            static_cast<float>((reading.counters.bytes - last.counters.bytes) / seconds)};
            } else if (!reading.held) {
                // A late reply followed by a prompt reply leaves too short an interval to divide by.
                continue;
            }
            frame.rates[position] = baseline.rate;
            if (m_withCounters) {
                bytes.rates[position] = baseline.byteRate;
            }
        }
    }
    sample.frame = std::make_shared<Frame>(std::move(frame));
    if (m_withCounters) {
        sample.byteFrame = std::make_shared<Frame>(std::move(bytes));
        std::ranges::transform(readings, std::back_inserter(sample.counters), &OffsetReading::counters);
    }
    return sample;
}

/// Returns wall time that never runs backwards. A jump forwards is a suspend, during which the steady clock stops.
qint64 RateTracker::steadyWallMs(Clock::time_point now, qint64 wallMs)
{
    const qint64 steadyMs = std::chrono::duration_cast<milliseconds>(now.time_since_epoch()).count();
    const qint64 offsetMs = wallMs - steadyMs;
    if (!m_wallOffsetMs) {
        m_wallOffsetMs = offsetMs;
    } else if (const qint64 leapMs = offsetMs - *m_wallOffsetMs; leapMs > 1000) {
        for (TopicState& state : m_topics) {
            for (Baseline& baseline : state.baselines) {
                baseline.reading.time -= milliseconds(leapMs);
            }
        }
        m_wallOffsetMs = offsetMs;
    }
    return steadyMs + *m_wallOffsetMs;
}

} // namespace topicscope
