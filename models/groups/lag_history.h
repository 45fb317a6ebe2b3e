#pragma once

#include "models/base/load.h"
#include "models/groups/group_lag.h"

#include <deque>

namespace topicscope {

/// Offsets a second.
struct Pace {
    double consume = unknownNumber;
    double produce = unknownNumber;
};

/// Where a lag is heading.
struct Outlook {
    enum class Kind { Unknown, CaughtUp, KeepingUp, CatchingUp, Steady, FallingBehind, Stalled };

    Kind kind = Kind::Unknown;
    /// Until the lag is gone, while it is catching up.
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

/// One group's recent readings, from which come its rates and its lag over time.
class LagHistory {
public:
    /// Consumers commit every few seconds, so a shorter stretch would show their commits and not their pace.
    static constexpr std::chrono::seconds paceWindow{30};
    static constexpr double keptSeconds = 3600;

    /// A rate over a longer pause between two readings says little about the present.
    static constexpr std::chrono::seconds longPause{45};

    /// `interval` is how often the group is meant to be read. After a pause well beyond that, the chart shows a gap.
    void add(const GroupLag& lag, double epochSeconds, Clock::duration interval = {});
    void forgetPace();

    [[nodiscard]] Pace pace(const TopicPartition& place) const;
    /// Both are of one topic, or of all for an empty name.
    [[nodiscard]] Pace pace(const QString& topic) const;
    [[nodiscard]] const std::deque<LagPoint>& points(const QString& topic) const;

private:
    struct Reading {
        Clock::time_point time;
        std::int64_t offset = 0;
    };

    struct Trail {
        void add(Clock::time_point time, std::int64_t offset);
        /// Since the reading before the last. Absent without one.
        [[nodiscard]] std::optional<std::int64_t> lastGain() const;
        /// Goes on from its last offset by the gain, or starts anew without one.
        void advance(Clock::time_point time, std::optional<std::int64_t> gain);
        [[nodiscard]] double rate() const;
        [[nodiscard]] double rateBetweenSteps() const;

        std::vector<Reading> readings;
    };

    struct Trails {
        Trail committed;
        Trail end;
        /// A subscription's cursor as it was when it was first seen at its place.
        std::optional<Cursor> settled;

        [[nodiscard]] std::int64_t consumedBy(const Cursor& cursor);
        [[nodiscard]] Pace pace() const { return {committed.rateBetweenSteps(), end.rate()}; }
    };

    std::map<TopicPartition, Trails> m_trails;
    /// By topic. Adding up the partitions' rates would mix stretches of different lengths.
    std::map<QString, Trails> m_sums;
    std::map<QString, std::deque<LagPoint>> m_points;
};

} // namespace topicscope
