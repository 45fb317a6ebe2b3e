#pragma once

#include "models/balance/move_journal.h"
#include "models/cluster/activity_log.h"

namespace topicscope {

/// Sets a job's throttles, and gives back the earlier ones. It changes only its own entries in a topic's lists, and
/// leaves a broker's rate alone once someone else has set it. Every call blocks, and none can be stopped.
class ThrottleKeeper {
public:
    /// All four must outlive this object.
    ThrottleKeeper(ReplicaMover& mover, const Permit& permit, const MoveJournal& journal, MoveJob& job);

    /// Throttles the replicas of exactly these moves, at the job's rate. Brokers that are down are left out. Returns
    /// the keys that could not be set, or fails if the journal cannot be written.
    Result<std::map<ThrottleKey, Error>> enforce(const std::vector<const Move*>& moves, const Metadata& metadata,
                                                 const OngoingMoves& foreign);
    /// Names the brokers whose rate is not the job's. Empty if there are none.
    [[nodiscard]] QString foreignRatesNote() const;
    /// Restores what no move needs any longer, and reads it back. The job keeps a record of the rest, and the result
    /// has a sentence for each cause.
    QStringList restore();

    /// The earlier value of each config that the job has changed, and the last value that it gave it.
    [[nodiscard]] std::vector<ValueChange> changes() const;
    /// True if the last `restore` left only what other moves need, or what an earlier job had left.
    [[nodiscard]] bool onlyKeptForOthers() const { return m_onlyKeptForOthers; }

    /// The keys that throttle one move.
    static std::vector<ThrottleKey> keysOf(const Move& move);

private:
    using Values = std::map<ThrottleKey, ThrottleValue>;

    /// Takes a rate that the broker hides for the job's own, if the job has set it.
    std::map<ThrottleKey, Result<ThrottleValue>> read(const std::vector<ThrottleKey>& keys);
    /// Whether the rate has to be written. Updates the key's record.
    bool claimRate(const ThrottleKey& key, const ThrottleValue& current);
    /// The topic's list with `wanted` in place of the job's other entries, except for partitions that are `kept`.
    [[nodiscard]] ThrottleValue listWith(const ThrottleKey& key, const ThrottleValue& current,
                                         const QStringList& wanted, const OngoingMoves& kept) const;
    /// Whether one of these moves of the job has a replica on the broker.
    [[nodiscard]] bool uses(int broker, const auto& moveIndexes) const;
    /// The brokers of ongoing moves that are throttled.
    std::set<int> brokersInNeed(const OngoingMoves& ongoing);
    /// Returns the values to write. `left` gets the keys that stay, each with its error unless other moves need it.
    /// With `evenIfRestored`, a reading that is older than this run's last write is not trusted.
    Values planRestoring(const OngoingMoves& ongoing, bool evenIfRestored,
                         std::map<ThrottleKey, std::optional<Error>>& left);

    ReplicaMover& m_mover;
    const Permit& m_permit;
    const MoveJournal& m_journal;
    MoveJob& m_job;
    /// The partitions that the job copies. Any entry for one of them that was not there before is the job's.
    std::set<TopicPartition> m_ours;
    /// What this run has written last.
    Values m_applied;
    /// The topics' lists that hold entries of this run.
    std::set<ThrottleKey> m_listsInUse;
    /// The rates that are hidden, or that someone else has set meanwhile. They stand until the user changes the job's
    /// throttle.
    std::set<ThrottleKey> m_yielded;
    std::map<ThrottleKey, ValueChange> m_changes;
    bool m_onlyKeptForOthers = true;
};

} // namespace topicscope
