#pragma once

#include "models/diagnosis/key_census.h"
#include "models/routing/partitioner.h"

#include <stop_token>

namespace topicscope {

/// Records that follow one rule at one partition count.
struct Writer {
    /// More than one where the sample cannot tell them apart.
    std::vector<const KeyRule*> rules;
    int partitions = 0;
    /// Of the traffic that has a key.
    double share = 0;
    /// The one of `rules` that fits best.
    const KeyRule* likeliest = nullptr;
    /// Dealing these keys out in turn would look the same.
    bool likeCounting = false;
    /// Of the records that no other writer would have put where they are.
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

    /// How a placement's records divide among the writers. What is left of 1 is unexplained.
    [[nodiscard]] std::vector<double> attribute(std::string_view key, int partition) const;
};

/// In the order of the values, for the command line.
inline const QStringList verdictNames{"identified",   "no-keys",      "one-partition", "too-little-evidence",
                                      "keys-ignored", "unknown-rule", "no-rule"};

Authorship findWriters(const TopicSample& sample, const KeyCensus& census, const std::stop_token& stop = {});

/// The registry's entries that use any of the rules.
std::vector<const Partitioner*> partitionersOf(const std::vector<const KeyRule*>& rules);
/// The entry that a rule is best known by: a client's default if there is one.
const Partitioner& typicalUser(const KeyRule& rule);
/// Such as "Java murmur2", or "… or …" for several.
QString rulesName(const std::vector<const KeyRule*>& rules);

} // namespace topicscope
