#pragma once

#include "models/history/events.h"
#include "models/history/history_format.h"
#include "models/rates/rate_history.h"

#include <map>

/// Reads a history file while any process may be writing it. An empty path or a missing file is an empty history. Each
/// call blocks.
namespace topicscope {

namespace limits {
constexpr qint64 loadedEvents = 20'000;
} // namespace limits

/// The series of one measure and name, on common times.
struct RecordedSeries {
    struct Step {
        qint64 fromMs = 0;
        qint64 toMs = 0;
    };

    /// Oldest first. There is no step for a time in which nothing was recorded.
    std::vector<Step> steps;
    /// By part, a figure for each step. NaN where it is unknown.
    std::map<QString, std::vector<float>> parts;

    /// For the middle of each step, the sum or else the largest of the known figures. A point with NaN marks each gap.
    /// An empty `part` stands for all parts.
    [[nodiscard]] std::vector<std::pair<qint64, double>> line(bool summed, const QString& part = {}) const;
};

Result<RecordedSeries> readSeries(const QString& path, Measure measure, const QString& name, qint64 fromMs,
                                  qint64 toMs);
/// The newest events of that time, up to the limit, oldest first.
Result<std::vector<Event>> readEvents(const QString& path, qint64 fromMs, qint64 toMs);
/// What the last recorder has left for the next watch. Empty if there is nothing.
Result<QByteArray> readWatchState(const QString& path);
/// Puts recorded rates into a topic's series where timestamps fail: for records that retention has deleted, and for
/// the time after the newest timestamp, in which records with an older event time may have arrived.
RateSeries withRecordedRates(const QString& path, const QString& topic, RateSeries series);

} // namespace topicscope
