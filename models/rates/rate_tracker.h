#pragma once

#include "models/cluster/offsets.h"
#include "models/rates/frame.h"

#include <QHash>

namespace topicscope {

/// Turns sweeps of end offsets into rates. A reading that would yield a false rate yields a gap instead.
class RateTracker {
public:
    explicit RateTracker(std::chrono::milliseconds interval, bool withCounters = false)
        : m_interval(interval), m_withCounters(withCounters)
    {
    }

    /// `previousRead` is when metadata was last read without this change: no added partition is older than that.
    void setMetadata(const Metadata& metadata, Clock::time_point previousRead);
    /// Applies to later samples only.
    void setInterval(std::chrono::milliseconds interval) { m_interval = interval; }

    /// The readings follow the order of the metadata.
    Sample add(const std::vector<OffsetReading>& readings, Clock::time_point now, qint64 wallMs);

private:
    /// A partition's last reading, and the rates computed at that reading.
    struct Baseline {
        OffsetReading reading;
        float rate = unknownRate;
        float byteRate = unknownRate;
    };

    struct TopicState {
        QString id;
        std::vector<Baseline> baselines;
    };

    qint64 steadyWallMs(Clock::time_point now, qint64 wallMs);

    std::chrono::milliseconds m_interval;
    bool m_withCounters;
    std::shared_ptr<const Layout> m_layout = std::make_shared<Layout>();
    QHash<QString, TopicState> m_topics;
    std::optional<qint64> m_wallOffsetMs;
};

} // namespace topicscope
