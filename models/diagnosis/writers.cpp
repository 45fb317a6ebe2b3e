#include "models/diagnosis/writers.h"

#include "models/base/bytes.h"
#include "models/diagnosis/rule_mixture.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace topicscope {
namespace {

using Verdict = Authorship::Verdict;
using mixture::Observations;

/// The empty key is no evidence, since some clients hash it and others spread it.
struct Evidence {
    Evidence(const TopicSample& sample, const KeyCensus& census)
    {
        for (const auto& [key, partition, share, records] : census.placements()) {
            if (sample.keys[key].empty()) {
                continue;
            }
            if (homes.empty() || homes.back().key != key) {
                homes.push_back({key, partition});
                if (const auto all = census.placementsOf(key); all.size() == 1 || share >= 1.5 * all[1].share) {
                    clearHomes.push_back({key, partition});
                }
            }
            placements.push_back({key, partition});
            traffic.push_back({key, partition, share});
        }
    }

    /// Each (key, partition) pair counts once, or a hot key would count as a thousand independent observations.
    Observations placements;
    /// Each key's busiest partition.
    Observations homes;
    /// The homes that clearly dominate their key. They reveal a rule even if another writer scatters the same keys.
    Observations clearHomes;
    Observations traffic;
};

bool follows(const Writer& writer, std::string_view key, int partition)
{
    return writer.likeliest->partition(key, writer.partitions) == partition;
}

/// Returns the last run of digits in a text key, or a binary key as a big-endian number, modulo `count`.
int numberIn(std::string_view key, int count)
{
    const bool text = isPrintable(key);
    if (text) {
        constexpr const char* digits = "0123456789";
        key = key.substr(0, key.find_last_of(digits) + 1);
        key = key.substr(key.find_last_not_of(digits) + 1);
    }
    int number = 0;
    for (const unsigned char each : key) {
        number = (text ? number * 10 + each - '0' : number * 256 + each) % count;
    }
    return number;
}

/// Whether the hypothesis mostly puts a key at a fixed distance from the key's number, as round-robin would.
bool resemblesRoundRobin(const mixture::Hypothesis& hypothesis, const std::vector<std::string>& keys)
{
    const int count = hypothesis.partitions;
    std::vector<double> distances(count);
    for (const std::string& key : keys) {
        distances[(hypothesis.rule->partition(key, count) - numberIn(key, count) + count) % count] += 1.0 / keys.size();
    }
    return std::ranges::max(distances) >= 0.4 + 0.6 / count;
}

void setWriterTimes(const TopicSample& sample, std::vector<Writer>& writers)
{
    for (const SampledRecord& record : sample.records) {
        const auto wrote = [&](const Writer& each) { return follows(each, sample.keys[record.key], record.partition); };
        if (record.key != SampledRecord::nullKey && std::ranges::count_if(writers, wrote) == 1) {
            Writer& only = *std::ranges::find_if(writers, wrote);
            only.firstMs = std::min(only.firstMs, record.timeMs);
            only.lastMs = std::max(only.lastMs, record.timeMs);
        }
    }
}

std::optional<std::int64_t> growthTime(const TopicSample& sample, const std::vector<Writer>& writers, int from, int to)
{
    std::int64_t first = INT64_MAX;
    for (const SampledRecord& record : sample.records) {
        if (record.partition >= from && record.timeMs >= 0) {
            first = std::min(first, record.timeMs);
        }
    }
    int before = 0;
    int placedForMore = 0;
    for (const SampledRecord& record : sample.records) {
        if (record.key == SampledRecord::nullKey || record.timeMs < 0 || record.timeMs >= first) {
            continue;
        }
        int fewest = 0;
        for (const Writer& writer : writers) {
            if (follows(writer, sample.keys[record.key], record.partition)) {
                fewest = fewest == 0 ? writer.partitions : std::min(fewest, writer.partitions);
            }
        }
        ++before;
        placedForMore += fewest > from ? 1 : 0;
    }
    // If this fails, the added partitions were in use already and only look new, by chance or from retention.
    const bool growthSeen = first != INT64_MAX && before >= 10.0 * to / (to - from) && placedForMore * 20 <= before;
    return growthSeen ? std::optional(first) : std::nullopt;
}

std::vector<Growth> growthsOf(const TopicSample& sample, const std::vector<Writer>& writers)
{
    std::set<int> counts{sample.partitions};
    for (const Writer& writer : writers) {
        counts.insert(writer.partitions);
    }
    std::vector<Growth> growths;
    for (auto from = counts.begin(), to = std::next(from); to != counts.end(); ++from, ++to) {
        growths.push_back({*from, *to, growthTime(sample, writers, *from, *to)});
    }
    return growths;
}

Verdict verdictWithoutWriters(const KeyCensus& census, const Evidence& evidence, const mixture::Matcher& matcher,
                              bool anyRulePossible)
{
    // Two writers, or added partitions, also put a key in two partitions, so scattering needs more.
    const auto scattered = std::ranges::count_if(evidence.homes, [&](const mixture::Observation& home) {
        return std::ssize(census.placementsOf(home.key)) >= std::min<int>(4, std::ssize(census.partitions()));
    });
    const bool manySplit = census.splitCount() >= 20 && census.splitCount() * 3 >= census.repeatedCount();
    const bool allInOnePartition =
        evidence.homes.size() >= 30 && std::ranges::all_of(evidence.placements, [&](const auto& each) {
            return each.partition == evidence.placements.front().partition;
        });
    if (allInOnePartition || manySplit ||
        (census.partitions().size() > 3 && scattered * 2 >= std::ssize(evidence.homes))) {
        return Verdict::KeysIgnored;
    }
    if (anyRulePossible || !matcher.couldEstablish(evidence.homes) ||
        (census.splitCount() > 0 && evidence.homes.size() < 30)) {
        return Verdict::TooLittleEvidence;
    }
    return census.repeatedCount() >= 10 && census.splitCount() == 0 ? Verdict::UnknownRule : Verdict::NoRule;
}

} // namespace

std::vector<double> Authorship::attribute(std::string_view key, int partition) const
{
    std::vector<double> parts;
    double likelihood = background.empty() ? 0 : background[partition];
    for (const Writer& writer : writers) {
        likelihood += parts.emplace_back(follows(writer, key, partition) ? writer.share : 0);
    }
    for (double& part : parts) {
        part = part > 0 ? part / likelihood : 0;
    }
    return parts;
}

Authorship findWriters(const TopicSample& sample, const KeyCensus& census, const std::stop_token& stop)
{
    const Evidence evidence(sample, census);
    if (evidence.placements.empty()) {
        return {Verdict::NoKeys};
    }
    if (sample.partitions == 1) {
        return {.verdict = Verdict::OnePartition, .unexplained = 1, .possible = mixture::keyRules()};
    }
    const mixture::Matcher matcher(sample.keys, sample.partitions);
    mixture::Model model = matcher.extend({}, evidence.placements, stop);
    const auto byPlacements = std::ssize(model);
    if (census.splitCount() > 0 && !evidence.clearHomes.empty()) {
        model = matcher.extend(model, evidence.clearHomes, stop);
        // Drop string hashes found from homes alone: homes omit the placements that would contradict them.
        model.erase(std::remove_if(model.begin() + byPlacements, model.end(),
                                   [](const mixture::Hypothesis& each) { return !each.rule->mixes; }),
                    model.end());
    }
    const mixture::Fit fit = matcher.fit(model, evidence.traffic);
    Authorship found{.verdict = Verdict::Identified,
                     .background = fit.background,
                     .unexplained = model.empty() ? 1 : fit.unexplained()};
    for (int i = 0; i < std::ssize(model); ++i) {
        found.writers.push_back(
            {matcher.rivals(model, i, i < byPlacements ? evidence.placements : evidence.clearHomes),
             model[i].partitions,
             fit.shares[i] / (std::reduce(fit.shares.begin(), fit.shares.end()) + fit.unexplained()), model[i].rule,
             !model[i].rule->mixes && resemblesRoundRobin(model[i], sample.keys)});
    }
    std::ranges::stable_sort(found.writers, std::greater(), &Writer::share);
    setWriterTimes(sample, found.writers);
    found.growths = growthsOf(sample, found.writers);
    if (model.empty()) {
        std::ranges::copy_if(mixture::keyRules(), std::back_inserter(found.possible), [&](const KeyRule* rule) {
            return std::ranges::all_of(evidence.placements, [&](const mixture::Observation& each) {
                return matcher.matches({rule, sample.partitions}, each.key, each.partition);
            });
        });
        found.verdict = verdictWithoutWriters(census, evidence, matcher, !found.possible.empty());
    }
    return found;
}

std::vector<const Partitioner*> partitionersOf(const std::vector<const KeyRule*>& rules)
{
    std::vector<const Partitioner*> users;
    for (const Partitioner& each : partitioners()) {
        if (std::ranges::count(rules, each.keyRule) > 0) {
            users.push_back(&each);
        }
    }
    return users;
}

const Partitioner& typicalUser(const KeyRule& rule)
{
    const auto users = partitionersOf({&rule});
    const auto byDefault = std::ranges::find(users, "default", &Partitioner::option);
    return byDefault == users.end() ? *users.front() : **byDefault;
}

QString Authorship::nameOf(const Writer& writer) const
{
    return rulesName(writer.rules) + (writer.likeCounting ? " or round-robin over numbered keys" : "") +
           (growths.empty() ? "" : QString(" at %1 partitions").arg(writer.partitions));
}

QString rulesName(const std::vector<const KeyRule*>& rules)
{
    QStringList names;
    for (const KeyRule* rule : rules) {
        names.append(
            QString(rule->name.contains(' ') ? "%1 (%2)" : "%1 %2").arg(typicalUser(*rule).client, rule->name));
    }
    return names.join(" or ");
}

} // namespace topicscope
