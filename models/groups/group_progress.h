#pragma once

#include "models/base/load.h"
#include "models/groups/oldest_unread.h"

#include <deque>

namespace topicscope {

/// Lag as time: the age of the oldest unread record.
struct LagTime {
    double seconds = unknownNumber;
    /// False if a partition with unread records is left out.
    bool complete = true;

    /// Unknown in place of a lower bound of 0, which says nothing.
    [[nodiscard]] double figure() const { return !complete && seconds == 0 ? unknownNumber : seconds; }
    /// Such as "3 min", or "≥ 3 min".
    [[nodiscard]] QString text() const;
};

/// Why a partition's commit stands still.
enum class Stall { None, Transaction, Stuck };

/// Follows one group's commits from reading to reading: how often it commits, which partitions stand still, how old
/// its unread records are, and how often it rebalances.
class GroupProgress {
public:
    /// The least time for which a commit must stand still before its partition counts as stuck.
    static constexpr std::chrono::seconds leastPatience{30};
    static constexpr std::chrono::seconds rebalanceWindow{120};
    /// How long a loss is remembered after the group has moved on.
    static constexpr std::chrono::seconds lossWindow{120};

    /// Offsets that were deleted before the group had committed them.
    struct Loss {
        std::int64_t offsets = 0;
        /// The part of `offsets` that lies between the present commit and the log's start.
        std::int64_t present = 0;
        Clock::time_point lastSeen;
    };

    void add(const GroupLag& lag);
    /// The partitions whose oldest unread record should be read, the most telling first. Only the group on screen has
    /// every partition read.
    [[nodiscard]] std::vector<PartitionLag> toLookUp(const GroupLag& lag, bool onScreen) const;
    /// `asked` is the partition as `toLookUp` returned it.
    void learn(const PartitionLag& asked, const OldestUnread& found);

    /// True if the group has members, or keeps committing without any, as Flink does.
    [[nodiscard]] bool alive() const;
    /// True if the group was alive at some reading.
    [[nodiscard]] bool seenAlive() const { return m_seenAlive; }
    /// The longest that records have lately waited for a commit.
    [[nodiscard]] Clock::duration rhythm() const;
    [[nodiscard]] bool commitsRarely() const;
    void assumeRhythm(Clock::duration rhythm) { m_waits.push_front(rhythm); }
    /// True if a group that commits rarely has not yet missed a commit.
    [[nodiscard]] bool isBetweenCommits() const
    {
        return alive() && commitsRarely() && m_commitsSeen > 0 && m_now - m_lastCommit <= patience();
    }
    /// When the group last got going again: members arrived, a stuck commit moved, or its coordinator came back.
    [[nodiscard]] Clock::time_point lastFreshStart() const { return m_lastFreshStart; }
    /// How long a commit may stand still while records wait.
    [[nodiscard]] Clock::duration patience() const { return std::max<Clock::duration>(leastPatience, 2 * rhythm()); }
    /// How many readings have found a commit moved.
    [[nodiscard]] int commitsSeen() const { return m_commitsSeen; }
    /// When a commit last moved or the group last had members, or else when it was first read.
    [[nodiscard]] Clock::time_point lastSignOfLife() const { return m_lastSignOfLife; }

    [[nodiscard]] Stall stall(const TopicPartition& place) const;
    /// The worst stall in a topic, or in all topics if `topic` is empty.
    [[nodiscard]] Stall stall(const QString& topic) const;
    /// Since when records have been seen to wait at an unmoved commit. Absent if none wait.
    [[nodiscard]] std::optional<Clock::time_point> waitingSince(const TopicPartition& place) const;
    /// True if the partition has lately waited while its reader worked through a backlog in another.
    [[nodiscard]] bool isReadInTurns(const TopicPartition& place) const;
    /// Absent unless the log's start has lately been seen to pass the commit.
    [[nodiscard]] std::optional<Loss> loss(const TopicPartition& place) const;
    /// True if a partition may turn out to be stuck, once it has been watched for longer.
    [[nodiscard]] bool hasSuspects() const;
    /// As of the last reading.
    [[nodiscard]] double lagSeconds(const TopicPartition& place) const;
    [[nodiscard]] LagTime lagTime(const QString& topic) const;
    /// The rebalances within `rebalanceWindow`, oldest first. Members that only join do not count.
    [[nodiscard]] const std::deque<Clock::time_point>& rebalances() const { return m_rebalances; }
    [[nodiscard]] bool rebalancedLately() const;
    [[nodiscard]] bool keepsRebalancing() const { return rebalancedLately() && m_rebalances.size() >= 3; }
    /// The last reading that found other members than the one before.
    [[nodiscard]] std::optional<Clock::time_point> lastMembershipChange() const { return m_lastMembershipChange; }

private:
    struct EndReading {
        qint64 ms = 0;
        std::int64_t end = 0;
    };

    struct LookUp {
        OldestUnread found;
        std::int64_t committed = unknownOffset;
        std::int64_t end = unknownOffset;
        qint64 ms = 0;
    };

    struct Track {
        std::int64_t committed = unknownOffset;
        std::int64_t end = unknownOffset;
        /// Negative if unknown.
        std::int64_t lag = -1;
        std::optional<Clock::time_point> waitingSince;
        int commitsSeenBeforeWait = 0;
        Clock::time_point lastMove;
        /// When the partition's reader was last seen to be busy with a backlog.
        Clock::time_point readerBusyAt;
        bool overtaken = false;
        std::optional<Loss> loss;
        /// False for a topic that the members no longer read.
        bool expected = true;
        /// Stays set until the commit moves, so that the consumers can be stopped for a skip.
        bool stuck = false;
        /// The ends around the commit and after it, which tell when the unread records arrived.
        std::vector<EndReading> ends;
        LookUp lookUp;

        /// The kind of the last look-up, if the commit and the log have not changed since in a way that outdates it.
        [[nodiscard]] std::optional<OldestUnread::Kind> knownKind() const;
        /// Negative if the unread records arrived before the first reading.
        [[nodiscard]] qint64 arrivalMs() const;
    };

    void noteCommits(const GroupLag& lag);
    void noteTurns(const GroupLag& lag);
    void noteLoss(Track& track, const PartitionLag& partition) const;
    void follow(Track& track, const PartitionLag& partition);
    void judge(Track& track) const;
    void noteRebalances(const Group& group);
    [[nodiscard]] double lagSeconds(const Track& track) const;
    [[nodiscard]] bool needsLookUp(const Track& track, bool onScreen) const;

    std::map<TopicPartition, Track> m_tracks;
    Clock::time_point m_firstReading;
    Clock::time_point m_now;
    qint64 m_nowMs = 0;
    bool m_hasMembers = false;
    bool m_seenAlive = false;
    Clock::time_point m_lastSignOfLife;
    Clock::time_point m_lastCommit;
    int m_commitsSeen = 0;
    int m_commitsSeenWithMembers = 0;
    /// How long records waited before each of the last few commits.
    std::deque<Clock::duration> m_waits;
    /// How many of the newest waits were seen without members.
    size_t m_waitsWithoutMembers = 0;
    Clock::time_point m_lastFreshStart;
    QStringList m_memberIds;
    std::optional<Clock::time_point> m_lastMembershipChange;
    bool m_rebalancing = false;
    std::deque<Clock::time_point> m_rebalances;
};

} // namespace topicscope
