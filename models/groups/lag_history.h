#pragma once

#include "models/base/load.h"
#include "models/groups/group_lag.h"

#include <deque>

namespace topicscope {

/// Consume and produce rates, in offsets per second.
struct Pace {
    double consume = unknownNumber;
    double produce = unknownNumber;
    /// False if the rates leave out a partition whose end could not be read.
    bool complete = true;
};

/// The trend of a lag.
struct Outlook {
    enum class Kind { Unknown, CaughtUp, KeepingUp, CatchingUp, Steady, FallingBehind, Stalled };

    Kind kind = Kind::Unknown;
    /// The time until the lag is gone. Set only for CatchingUp.
    double seconds = unknownNumber;

    static Outlook of(const LagTotal& lag, const Pace& pace);
    [[nodiscard]] QString text() const;
};

struct LagPoint {
    /// Since the epoch.
    double seconds = 0;
    double lag = unknownNumber;
    bool complete = true;
    Pace pace;
};

/// A group's recent offset readings, used to compute its rates and its lag over time.
class LagHistory {
public:
    /// Consumers commit every few seconds, so a shorter window would show single commits rather than a rate.
    static constexpr std::chrono::seconds paceWindow{30};
    static constexpr double keptSeconds = 3600;

    /// A rate over a longer pause between two readings says little about the present.
    static constexpr std::chrono::seconds longPause{45};

    /// `interval` is the group's polling interval. After a much longer pause, the chart shows a gap.
    void add(const GroupLag& lag, double epochSeconds, Clock::duration interval = {});
    void forgetPace();
    /// After a reset, which moves the commits and leaves the writes as they were.
    void forgetConsumption();

    [[nodiscard]] Pace pace(const TopicPartition& place) const;
    /// For pace() and points(), an empty `topic` means all topics.
    [[nodiscard]] Pace pace(const QString& topic) const;
    [[nodiscard]] const std::deque<LagPoint>& points(const QString& topic) const;

private:
    struct Reading {
        Clock::time_point time;
        std::int64_t offset = 0;
    };

    struct OffsetSeries {
        void add(Clock::time_point time, std::int64_t offset);
        /// Returns the offsets gained between the last two readings. Absent with fewer than two readings.
        [[nodiscard]] std::optional<std::int64_t> lastGain() const;
        /// Appends the last offset plus `gain`. Restarts the series if `gain` is absent.
        void advance(Clock::time_point time, std::optional<std::int64_t> gain);
        [[nodiscard]] double rate() const;
        /// The readings that differ from the one before.
        [[nodiscard]] std::vector<Reading> steps() const;
        [[nodiscard]] double rateBetweenSteps() const;

        std::vector<Reading> readings;
    };

    struct SeriesPair {
        OffsetSeries committed;
        OffsetSeries end;
        /// A subscription's cursor as first seen after its acknowledgements last changed.
        std::optional<Cursor> settled;
        bool complete = true;

        [[nodiscard]] std::int64_t consumedBy(const Cursor& cursor);
        [[nodiscard]] Pace pace(bool hasMembers) const;
    };

    std::map<TopicPartition, SeriesPair> m_byPartition;
    /// By topic. Summing the partitions' rates instead would mix windows of different lengths.
    std::map<QString, SeriesPair> m_sums;
    std::map<QString, std::deque<LagPoint>> m_points;
    bool m_hasMembers = false;
};

} // namespace topicscope
