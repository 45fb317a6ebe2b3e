#pragma once

#include "models/cluster/cluster.h"
#include "models/rates/rate_history.h"

/// Works out past rates with no recording, from the offsets that the brokers find for timestamps.
namespace topicscope {

namespace limits {
/// What one view of a chart may cost: intervals, and lookups of one partition at one time.
constexpr int pastIntervals = 240;
constexpr int pastLookups = 20'000;
/// For a cluster that takes a request for each lookup.
constexpr int pastLookupsOneByOne = 600;
/// A topic with very many partitions exceeds the lookups rather than get fewer intervals than this.
constexpr int leastPastIntervals = 4;
} // namespace limits

struct PastInterval {
    qint64 fromMs = 0;
    qint64 toMs = 0;
    /// For each partition, topic after topic: the offsets gained, and the offset at `toMs`. Either may be
    /// unknownOffset.
    std::vector<std::int64_t> records;
    std::vector<std::int64_t> ends;
};

struct PastTraffic {
    /// Oldest first, without holes.
    std::vector<PastInterval> intervals;
    /// False while finer intervals are still to come.
    bool complete = false;
    /// A sentence for each reason why figures are missing or inexact.
    QStringList notes;
    /// Why the first lookup that failed did so.
    std::optional<Error> error;

    /// True if no interval has a record, and some are known to have none.
    [[nodiscard]] bool idle() const;
    /// Only for the traffic of one topic.
    [[nodiscard]] RateSeries series() const;
};

inline const QString idlePastNote =
    "No record has a timestamp in this range. A record with an older event time is counted at that time.";

/// The shortest round step that covers the span in at most that many intervals.
qint64 roundStepMs(qint64 spanMs, int mostIntervals);
/// The bounds of the intervals for a chart of the topic, within the limits above. The first interval
/// ends before `fromMs`, so that a line reaches the edge of the chart.
std::vector<qint64> pastChartTimes(Cluster& cluster, const Topic& topic, qint64 fromMs, qint64 toMs);

/// Counts the records of the topics in `part` between each two of the ascending `times`. `preview` gets coarser results
/// meanwhile, and may be empty. Blocks.
PastTraffic readPastTraffic(Cluster& cluster, const Metadata& part, const std::vector<qint64>& times,
                            const std::stop_token& stop, const std::function<void(const PastTraffic&)>& preview = {});

} // namespace topicscope
