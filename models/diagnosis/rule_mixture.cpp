#include "models/diagnosis/rule_mixture.h"

#include "models/routing/partitioner.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <unordered_map>

namespace topicscope::mixture {
namespace {

constexpr size_t mostHypotheses = 8;
constexpr int highestEarlierCount = 2048;
constexpr size_t screenedObservations = 3000;
/// A log-likelihood gain, in nats. A wrong rule reaches this gain by chance less than once in 400,000 times.
constexpr double establishingGain = 13;
/// In nats. A rule is ruled out only if the best rule is about 1,000 times as likely.
constexpr double rivalMargin = 7;

/// Observations that the hypotheses cannot tell apart.
struct Group {
    unsigned matched = 0;
    int partition = 0;
    double weight = 0;
};

/// Runs one step of expectation-maximisation. The returned likelihood is that of the input shares.
Fit emStep(const Fit& fit, const std::vector<Group>& groups, double total)
{
    Fit next{std::vector(fit.shares.size(), 0.0), std::vector(fit.background.size(), 0.0)};
    for (const Group& group : groups) {
        double likelihood = fit.background[group.partition];
        for (size_t i = 0; i < fit.shares.size(); ++i) {
            likelihood += (group.matched >> i & 1U) * fit.shares[i];
        }
        const double credit = group.weight / total / likelihood;
        for (size_t i = 0; i < fit.shares.size(); ++i) {
            next.shares[i] += (group.matched >> i & 1U) * fit.shares[i] * credit;
        }
        next.background[group.partition] += fit.background[group.partition] * credit;
        next.logLikelihood += group.weight * std::log(likelihood);
    }
    return next;
}

/// Keys such as order-1, order-2 that are assigned round-robin agree with parts of some hashes far beyond chance,
/// especially with few partitions. So a hypothesis must also explain this share of what the others leave unexplained.
double leastEffect(const Hypothesis& hypothesis, int partitions)
{
    const double floor = hypothesis.partitions == partitions ? 0.1 : 0.25;
    return hypothesis.rule->mixes ? std::max(floor, 1.5 / hypothesis.partitions) : 1;
}

} // namespace

double Fit::unexplained() const
{
    return std::reduce(background.begin(), background.end());
}

const std::vector<const KeyRule*>& keyRules()
{
    static const auto rules = [] {
        std::vector<const KeyRule*> found;
        for (const Partitioner& each : partitioners()) {
            if (each.keyRule && std::ranges::count(found, each.keyRule) == 0) {
                found.push_back(each.keyRule);
            }
        }
        return found;
    }();
    return rules;
}

Matcher::Matcher(const std::vector<std::string>& keys, int partitions) : m_partitions(partitions)
{
    for (const KeyRule* rule : keyRules()) {
        std::ranges::transform(keys, std::back_inserter(m_hashes[rule]), rule->hash);
    }
}

bool Matcher::matches(const Hypothesis& hypothesis, int key, int partition) const
{
    return hypothesis.rule->reduce(m_hashes.at(hypothesis.rule)[key], hypothesis.partitions) == partition;
}

Fit Matcher::fit(const Model& model, const Observations& observations) const
{
    std::unordered_map<std::uint64_t, double> weights;
    double total = 0;
    for (const auto& [key, partition, weight] : observations) {
        std::uint64_t matched = 0;
        for (size_t i = 0; i < model.size(); ++i) {
            matched |= matches(model[i], key, partition) ? 1U << i : 0;
        }
        weights[matched << 32 | static_cast<unsigned>(partition)] += weight;
        total += weight;
    }
    std::vector<Group> groups;
    Fit fit{std::vector(model.size(), 1.0 / std::max<size_t>(model.size(), 1)), std::vector(m_partitions, 0.0)};
    for (const auto& [code, weight] : weights) {
        const Group& group = groups.emplace_back(code >> 32, static_cast<int>(code & 0xffff'ffffU), weight);
        fit.background[group.partition] += group.matched == 0 ? weight / total : 0;
    }
    // The first step only brings the sum of the shares to 1.
    fit = emStep(emStep(fit, groups, total), groups, total);
    for (int step = 0; step < 1000; ++step) {
        const double before = fit.logLikelihood;
        fit = emStep(fit, groups, total);
        if (fit.logLikelihood - before < 1e-9 * total) {
            break;
        }
    }
    return fit;
}

double Matcher::gainNeeded(const Hypothesis& hypothesis) const
{
    // Many earlier partition counts are tried, so each needs more evidence to rule out chance.
    return establishingGain + (hypothesis.partitions == m_partitions ? 0 : std::log(m_partitions));
}

/// Screens every hypothesis cheaply against the observations that the model leaves unexplained.
Model Matcher::shortlist(const Model& model, const Observations& observations) const
{
    Observations left = observations;
    std::erase_if(left, [&](const Observation& each) {
        return std::ranges::any_of(model, [&](const auto& known) { return matches(known, each.key, each.partition); });
    });
    Observations screened;
    std::ranges::sample(left, std::back_inserter(screened), screenedObservations, std::mt19937(1));
    std::ranges::sort(screened, {}, &Observation::partition);

    std::vector<int> counts(std::clamp(m_partitions - 2, 0, highestEarlierCount - 1));
    std::iota(counts.begin(), counts.end(), 2);
    counts.push_back(m_partitions);
    std::vector<std::pair<double, Hypothesis>> scored;
    for (const KeyRule* rule : keyRules()) {
        const std::vector<std::uint32_t>& hashes = m_hashes.at(rule);
        for (const int count : counts) {
            const std::span within(screened.begin(),
                                   std::ranges::lower_bound(screened, count, {}, &Observation::partition));
            const auto hits = static_cast<double>(std::ranges::count_if(within, [&](const Observation& each) {
                return rule->reduce(hashes[each.key], count) == each.partition;
            }));
            if (const double byChance = 1.0 * within.size() / count; hits > byChance) {
                const Hypothesis hypothesis{rule, count};
                scored.emplace_back(hits * std::log(hits / byChance) - hits + byChance - gainNeeded(hypothesis),
                                    hypothesis);
            }
        }
    }
    std::ranges::stable_sort(scored, std::greater(), [](const auto& each) { return each.first; });
    Model best;
    for (size_t i = 0; i < std::min<size_t>(scored.size(), 6); ++i) {
        best.push_back(scored[i].second);
    }
    return best;
}

std::optional<size_t> Matcher::weakest(const Model& model, size_t first, const Observations& observations) const
{
    const Fit whole = fit(model, observations);
    std::optional<size_t> weakest;
    for (size_t i = first; i < model.size(); ++i) {
        Model without = model;
        without.erase(without.begin() + static_cast<std::ptrdiff_t>(i));
        const double gain = whole.logLikelihood - fit(without, observations).logLikelihood;
        const double effect = whole.shares[i] / (whole.shares[i] + whole.unexplained());
        if ((gain < gainNeeded(model[i]) || effect < leastEffect(model[i], m_partitions)) &&
            (!weakest || whole.shares[i] < whole.shares[*weakest])) {
            weakest = i;
        }
    }
    return weakest;
}

Model Matcher::extend(Model model, const Observations& observations, const std::stop_token& stop) const
{
    const size_t given = model.size();
    while (model.size() < mostHypotheses && !stop.stop_requested()) {
        const double before = fit(model, observations).logLikelihood;
        std::optional<Hypothesis> best;
        double bestMargin = 0;
        for (const Hypothesis& hypothesis : shortlist(model, observations)) {
            model.push_back(hypothesis);
            const double margin = fit(model, observations).logLikelihood - before - gainNeeded(hypothesis);
            model.pop_back();
            if (margin > bestMargin) {
                best = hypothesis;
                bestMargin = margin;
            }
        }
        if (!best) {
            break;
        }
        model.push_back(*best);
    }
    while (const auto index = weakest(model, given, observations)) {
        model.erase(model.begin() + static_cast<std::ptrdiff_t>(*index));
    }
    return model;
}

std::vector<const KeyRule*> Matcher::rivals(Model model, size_t index, const Observations& observations) const
{
    const double best = fit(model, observations).logLikelihood;
    std::vector<const KeyRule*> rules;
    for (const KeyRule* rule : keyRules()) {
        model[index].rule = rule;
        if (fit(model, observations).logLikelihood > best - rivalMargin) {
            rules.push_back(rule);
        }
    }
    return rules;
}

bool Matcher::couldEstablish(const Observations& observations) const
{
    return -fit({}, observations).logLikelihood >= establishingGain;
}

} // namespace topicscope::mixture
