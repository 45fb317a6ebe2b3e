#pragma once

#include "models/diagnosis/key_census.h"
#include "models/routing/partitioner.h"

#include <stop_token>

namespace topicscope {

/// Records that follow one rule at one partition count.
struct Writer {
    /// Several rules if the sample cannot tell them apart.
    std::vector<const KeyRule*> rules;
    int partitions = 0;
    /// The share of the traffic that has a key.
    double share = 0;
    /// The best-fitting rule in `rules`.
    const KeyRule* likeliest = nullptr;
    /// Round-robin assignment of these keys would look the same.
    bool likeCounting = false;
    /// The time range of the records whose partition only this writer explains.
    std::int64_t firstMs = INT64_MAX;
    std::int64_t lastMs = noTimestamp;
};

struct Growth {
    int from = 0;
    int to = 0;
    /// When the first record reached an added partition, if the sample spans that moment.
    std::optional<std::int64_t> timeMs;
};

struct Authorship {
    enum class Verdict {
        Identified,
        NoKeys,
        /// Every rule gives the same result.
        OnePartition,
        TooLittleEvidence,
        /// A key's records are scattered, or different keys all share a partition.
        KeysIgnored,
        /// Each key keeps to a partition, by a rule that is not known.
        UnknownRule,
        /// No rule fits, and too few keys repeat to show whether they keep to a partition.
        NoRule,
    };

    Verdict verdict = Verdict::NoKeys;
    /// Largest first.
    std::vector<Writer> writers;
    /// The share of the keyed traffic in each partition that follows none of the writers.
    std::vector<double> background;
    double unexplained = 0;
    std::vector<Growth> growths;
    /// With too little evidence: the rules that no key contradicts.
    std::vector<const KeyRule*> possible;

    /// Names the writer's rule, and its partition count if not all writers use the topic's.
    [[nodiscard]] QString nameOf(const Writer& writer) const;
    /// Returns each writer's share of the key's records in the partition. The remainder up to 1 is unexplained.
    [[nodiscard]] std::vector<double> attribute(std::string_view key, int partition) const;
};

/// The command line's names for Authorship::Verdict, in enum order.
inline const QStringList verdictNames{"identified",   "no-keys",      "one-partition", "too-little-evidence",
                                      "keys-ignored", "unknown-rule", "no-rule"};

Authorship findWriters(const TopicSample& sample, const KeyCensus& census, const std::stop_token& stop = {});

/// Returns the registered partitioners that use any of the rules.
std::vector<const Partitioner*> partitionersOf(const std::vector<const KeyRule*>& rules);
/// Returns the best-known partitioner that uses the rule, preferring a client's default.
const Partitioner& typicalUser(const KeyRule& rule);
/// Such as "Java murmur2", or "… or …" for several.
QString rulesName(const std::vector<const KeyRule*>& rules);

} // namespace topicscope
