#pragma once

#include "models/cluster/log_dirs.h"
#include "models/rates/rate_history.h"

namespace topicscope {

/// One partition's log at one moment.
struct LogReading {
    std::int64_t start = unknownOffset;
    std::int64_t end = unknownOffset;
    std::int64_t bytes = unknownSize;
    /// Each broker cuts its copy into segments of its own, so sizes compare only on one broker.
    int leader = -1;
};

/// Estimates the bytes that each of a partition's records adds to its log. A byte rate is this figure times the
/// message rate, so deleted segments cause no dip.
class RecordSize {
public:
    /// `compacted` logs have holes, so their size says nothing until they grow.
    void add(const LogReading& reading, bool compacted);
    [[nodiscard]] float bytes() const { return m_bytes; }

private:
    LogReading m_last;
    float m_bytes = unknownRate;
    bool m_fellLastTime = false;
    /// True while the figure is the mean of the whole log, and no growth has been measured.
    bool m_guessed = false;
};

/// The last hour's record sizes, with which message rates become byte rates.
class RecordSizeHistory {
public:
    /// The frame holds bytes a record in place of rates.
    void add(std::shared_ptr<const Frame> sizes);

    /// By partition. Empty for a topic that has not been measured.
    [[nodiscard]] std::span<const float> latest(const QString& topic) const;
    /// By the latest sizes.
    [[nodiscard]] Frame inBytes(const Frame& rates) const;
    /// Each slice by the sizes that were measured over its time.
    [[nodiscard]] RateSeries inBytes(const QString& topic, const RateSeries& series) const;

private:
    std::vector<std::shared_ptr<const Frame>> m_frames;
};

} // namespace topicscope
