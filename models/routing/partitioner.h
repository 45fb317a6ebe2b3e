#pragma once

#include "models/base/bytes.h"
#include "models/base/error.h"
#include "models/routing/key_rules.h"
#include "models/routing/spreaders.h"

#include <vector>

namespace topicscope {

/// One client's way of routing, under one setting.
struct Partitioner {
    enum class Family { Kafka, Flink, Pulsar };

    /// How the null key and the empty key are routed.
    enum class Blank {
        /// The empty key is hashed, and the null key is spread.
        HashEmpty,
        SpreadBoth,
        /// The null key is hashed as if it were empty.
        HashBoth,
    };

    QString id;
    QString option;
    /// Null if keys are ignored.
    const KeyRule* keyRule = nullptr;
    /// Null if the user's own code decides.
    const SpreadRule* spread = nullptr;
    /// The config or code that selects this partitioner in its client. Empty if no setting selects it.
    QString setting;
    Blank blank = Blank::HashEmpty;
    QString note;
    /// The rule for keyed records whose key is ignored. Null if the same as `spread`.
    const SpreadRule* spreadKeyed = nullptr;
    /// The setting that makes the back end's own producer use exactly this rule. If empty, sample producers emulate the
    /// rule.
    QString native;
    /// True if the client reads the partition list once, and never sees added partitions.
    bool cachesPartitions = false;
    /// The setting that makes Kafka's Java producer use exactly this rule. Empty if none does.
    QString javaSetting;
    /// True if the user's code is a Java class, and not a script.
    bool fromJar = false;
    QString client;
    Family family = Family::Kafka;
    /// Set on a client's first entry only: the better-known libraries that are built on the client.
    QString wrappers;

    [[nodiscard]] QString name() const { return client + " · " + option; }
    [[nodiscard]] bool userCode() const { return spread == nullptr; }
    [[nodiscard]] bool scripted() const { return userCode() && !fromJar; }
    /// Returns the key's partition, or nullopt if the key does not determine it.
    [[nodiscard]] std::optional<int> place(Key key, int partitions) const;
    [[nodiscard]] const SpreadRule& spreadFor(Key key) const { return key && spreadKeyed ? *spreadKeyed : *spread; }
    /// Describes in a few words how a record with this key is routed.
    [[nodiscard]] QString describe(Key key) const;
};

/// Every known partitioner, as the lab and the command line offer them. A client's entries are adjacent.
const std::vector<Partitioner>& partitioners();
Result<const Partitioner*> findPartitioner(const QString& id);

/// Returns the ways to make two partitioners agree on every non-empty text key. Each way lists the partitioners to
/// switch to: a single partitioner, or one for each client. Empty if they already agree, or if no setting makes them.
std::vector<std::vector<const Partitioner*>> waysToMatch(const Partitioner& first, const Partitioner& second);
bool sameKeyRule(const Partitioner& first, const Partitioner& second);

} // namespace topicscope
