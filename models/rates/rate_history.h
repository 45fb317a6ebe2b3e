#pragma once

#include "models/rates/frame.h"

#include <deque>

namespace topicscope {

/// A topic's part of a frame. The slice keeps the frame alive, so a paused chart keeps its data.
struct RateSlice {
    std::shared_ptr<const Frame> frame;
    std::span<const float> rates;

    [[nodiscard]] float rate(int partition) const
    {
        return partition < std::ssize(rates) ? rates[partition] : unknownRate;
    }
};

/// Oldest first.
using RateSeries = std::vector<RateSlice>;

/// An hour of rates in bounded memory: every sample of the last five minutes, and ten-second means before that. For a
/// large cluster: every sample of the last two minutes, and half-minute means before that.
class RateHistory {
public:
    static constexpr qint64 fineMs = 300'000;
    static constexpr qint64 coarseStepMs = 10'000;
    static constexpr size_t largeClusterPartitions = 20'000;
    static constexpr qint64 keptMs = 3'600'000;
    static constexpr int smoothedSamples = 5;

    void add(std::shared_ptr<const Frame> frame);

    /// The mean of the last few samples, which is steady enough to sort by. A rate is unknown if it is unknown in the
    /// latest sample.
    [[nodiscard]] const Frame& current() const { return m_current; }
    /// The mean of the samples of the last stretch of that length.
    [[nodiscard]] Frame meanOver(qint64 spanMs) const;
    /// If the topic was recreated, the series starts no earlier than the latest creation.
    [[nodiscard]] RateSeries series(const QString& topic, qint64 spanMs = keptMs) const;

private:
    void coarsenOldest(qint64 stepMs);

    std::deque<std::shared_ptr<const Frame>> m_fine;
    std::deque<std::shared_ptr<const Frame>> m_coarse;
    Frame m_current;
};

/// Returns CSV with a row for each rate, known or not: time (UTC), topic, partition, rate.
QByteArray seriesCsv(const QString& topic, const RateSeries& series, const QByteArray& rateTitle = "rate");

} // namespace topicscope
