#pragma once

#include "models/cluster/producer.h"
#include "models/routing/spreaders.h"

#include <vector>

namespace topicscope {

/// A pure function from a key to its partition. Partitioners that share one agree on every non-empty key.
struct KeyRule {
    QString name;
    int (*partition)(std::string_view key, int partitions) = nullptr;
};

/// One client's way of routing, under one setting.
struct Partitioner {
    enum class Blank {
        /// The empty key is hashed, and the null key is spread.
        HashEmpty,
        SpreadBoth,
        /// The null key is hashed as the empty one.
        HashBoth,
    };

    QString id;
    QString client;
    QString option;
    /// Null if keys are ignored.
    const KeyRule* keyRule = nullptr;
    Blank blank = Blank::HashEmpty;
    const SpreadRule* spread = nullptr;
    /// For records that have a key which is ignored, where that differs from `spread`.
    const SpreadRule* spreadKeyed = nullptr;
    /// The setting under which librdkafka runs this very rule. Without one, sample producers emulate it.
    QString native;

    [[nodiscard]] QString name() const { return client + " · " + option; }
    /// The key's partition, unless the key does not decide it.
    [[nodiscard]] std::optional<int> place(Key key, int partitions) const;
    [[nodiscard]] const SpreadRule& spreadFor(Key key) const { return key && spreadKeyed ? *spreadKeyed : *spread; }
};

/// The one registry: the lab and the command line offer whatever is in it.
const std::vector<Partitioner>& partitioners();
Result<const Partitioner*> findPartitioner(const QString& id);

} // namespace topicscope
