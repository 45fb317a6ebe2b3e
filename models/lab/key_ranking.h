#pragma once

#include "models/base/load.h"
#include "models/lab/key_fields.h"
#include "models/lab/scenario.h"
#include "models/routing/partitioner.h"

namespace topicscope {

/// What a topic's sampled traffic would look like under one key.
struct KeyCandidate {
    enum class Kind {
        Today,
        /// A field or a header whose values repeat, so that it keeps related records together.
        Grouping,
        Salted,
        /// A field that differs from record to record, or that is an amount or a time.
        Unique,
        Joined,
    };

    KeyChoice choice;
    Kind kind = Kind::Today;
    /// Each partition's share of the load.
    std::vector<double> loads;
    /// The busiest consumer's share of the load.
    double busiestConsumer = 0;
    /// The share of the load whose key of today would no longer stay in one partition.
    double unorderedShare = 0;
    /// The share of the load that lacks the field, and so keeps today's key.
    double missingShare = 0;
    /// The share of the records that are tombstones and would not get the key of the records that they delete.
    double strandedTombstones = 0;
    /// The field's distinct values. Negative without a field.
    qint64 distinctValues = -1;
    /// Whether records with the same value also have the same key today, as the events of one order do.
    bool refinesKey = false;
    /// Whether some values are numbers that a JSON parser would round or spell otherwise.
    bool inexactNumbers = false;

    [[nodiscard]] double skew() const { return Load::of(loads).skew(); }
    /// What the key keeps together, in a few words.
    [[nodiscard]] QString remark() const;
};

/// The command line's names for KeyCandidate::Kind, in enum order.
inline const QStringList candidateKindNames{"today", "grouping", "salted", "unique", "joined"};

/// A workload's sampled records, prepared once so that many keys and partition counts can be tried on them.
class KeyRanking {
public:
    /// Ignores the workload's own choice of another key. Blocks.
    static Result<std::shared_ptr<const KeyRanking>> prepare(const Workload& workload, const std::stop_token& stop);

    /// Whether this was prepared from the workload's records.
    [[nodiscard]] bool isFor(const Workload& workload) const { return m_contents == workload.contents; }
    [[nodiscard]] const QStringList& notes() const { return m_fields.notes; }

    // These take the partition count, the partitioner, the readers and the weighing from the scenario. Both block.

    /// Each field, each join and the best salt, best first.
    [[nodiscard]] std::vector<KeyCandidate> rank(const Scenario& scenario, const std::stop_token& stop) const;
    /// An empty `keyBy` and no salt give today's key.
    [[nodiscard]] Result<KeyCandidate> attempt(const Scenario& scenario, const QString& keyBy, int salt,
                                               const std::stop_token& stop) const;

    /// The first of the scenario's partitioners that hashes keys, or else Java's.
    static const Partitioner& partitionerOf(const Scenario& scenario);

private:
    std::shared_ptr<const Contents> m_contents;
    KeyStream m_today;
    KeyFields m_fields;
    /// For each field, a candidate without its loads.
    std::vector<KeyCandidate> m_described;
};

} // namespace topicscope
