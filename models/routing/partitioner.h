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

    /// What becomes of the null key and the empty key.
    enum class Blank {
        /// The empty key is hashed, and the null key is spread.
        HashEmpty,
        SpreadBoth,
        /// The null key is hashed as the empty one.
        HashBoth,
    };

    QString id;
    QString option;
    /// Null if keys are ignored.
    const KeyRule* keyRule = nullptr;
    /// Null if the user's script decides.
    const SpreadRule* spread = nullptr;
    /// What selects it, in the client's own language. Empty if nothing can.
    QString setting;
    Blank blank = Blank::HashEmpty;
    QString note;
    /// For records that have a key which is ignored, where that differs from `spread`.
    const SpreadRule* spreadKeyed = nullptr;
    /// The setting under which its family's back end runs this very rule. Without one, sample producers emulate it.
    QString native;
    /// It reads the list of partitions once, and never sees any that are added.
    bool cachesPartitions = false;
    QString client;
    Family family = Family::Kafka;
    /// On a client's first entry: the libraries built on it, by which people know it.
    QString wrappers;

    [[nodiscard]] QString name() const { return client + " · " + option; }
    [[nodiscard]] bool scripted() const { return spread == nullptr; }
    /// The key's partition, unless the key does not decide it.
    [[nodiscard]] std::optional<int> place(Key key, int partitions) const;
    [[nodiscard]] const SpreadRule& spreadFor(Key key) const { return key && spreadKeyed ? *spreadKeyed : *spread; }
    /// How such a key is placed, in a few words.
    [[nodiscard]] QString describe(Key key) const;
};

/// The one registry: the lab and the command line offer whatever is in it. A client's entries are adjacent.
const std::vector<Partitioner>& partitioners();
Result<const Partitioner*> findPartitioner(const QString& id);

/// The settings to change so that the two put every non-empty text key in the same partition. Each alternative lists
/// the partitioners to switch to, one or one for each client. Empty if there is no such setting.
std::vector<std::vector<const Partitioner*>> waysToMatch(const Partitioner& first, const Partitioner& second);
bool sameKeyRule(const Partitioner& first, const Partitioner& second);

} // namespace topicscope
