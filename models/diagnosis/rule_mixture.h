#pragma once

#include "models/routing/key_rules.h"

#include <map>
#include <stop_token>
#include <string>
#include <vector>

/// The statistics behind "which partitioner wrote this". A record is taken to come from one of a few hypotheses, or
/// from a background that ignores its key. docs/diagnosis.md gives the reasoning.
namespace topicscope::mixture {

/// A rule at a partition count.
struct Hypothesis {
    const KeyRule* rule = nullptr;
    int partitions = 0;

    bool operator==(const Hypothesis&) const = default;
};

using Model = std::vector<Hypothesis>;

struct Observation {
    int key = 0;
    int partition = 0;
    double weight = 1;
};

using Observations = std::vector<Observation>;

/// The maximum-likelihood shares of the hypotheses and the background. The shares sum to 1.
struct Fit {
    /// For each hypothesis.
    std::vector<double> shares;
    /// For each partition.
    std::vector<double> background;
    double logLikelihood = 0;

    [[nodiscard]] double unexplained() const;
};

/// Returns every key rule that a registered partitioner uses, in registry order.
const std::vector<const KeyRule*>& keyRules();

class Matcher {
public:
    Matcher(const std::vector<std::string>& keys, int partitions);

    [[nodiscard]] bool matches(const Hypothesis& hypothesis, int key, int partition) const;
    [[nodiscard]] Fit fit(const Model& model, const Observations& observations) const;
    /// Adds the hypotheses that the observations establish.
    [[nodiscard]] Model extend(Model model, const Observations& observations, const std::stop_token& stop) const;
    /// Returns the rules that fit about as well as the hypothesis at `index`, including its own rule.
    [[nodiscard]] std::vector<const KeyRule*> rivals(Model model, size_t index, const Observations& observations) const;
    /// Whether there are enough observations to establish a rule that matched all of them.
    [[nodiscard]] bool couldEstablish(const Observations& observations) const;

private:
    [[nodiscard]] double gainNeeded(const Hypothesis& hypothesis) const;
    [[nodiscard]] Model shortlist(const Model& model, const Observations& observations) const;
    /// Returns the index, from `first` on, of the least supported hypothesis. Absent if all have enough support.
    [[nodiscard]] std::optional<size_t> weakest(const Model& model, size_t first,
                                                const Observations& observations) const;

    int m_partitions;
    std::map<const KeyRule*, std::vector<std::uint32_t>> m_hashes;
};

} // namespace topicscope::mixture
