#include "models/problems/problem_entry.h"

#include "models/base/format.h"

#include <map>

namespace topicscope {
namespace {

QString sharedKeyOf(const Problem& problem)
{
    const QString muted = problem.muted ? "muted " : "";
    switch (problem.kind) {
    case ProblemKind::StuckPartition:
    case ProblemKind::LagGrowing:
    case ProblemKind::RetentionLoss:
        return muted + "reading " + problem.group + ' ' + problem.topic;
    case ProblemKind::DiskFilling:
        // The disks of an even cluster fill together, and would push every other problem out of sight.
        return muted + problem.kindId();
    default:
        return muted + problem.key();
    }
}

QString alsoSentence(const QString& state, const QString& noun, std::vector<int> ids)
{
    std::ranges::sort(ids);
    return QString("Also %1: %2%3 %4.").arg(state, noun, ids.size() == 1 ? "" : "s", format::ranges(ids));
}

} // namespace

QString ProblemEntry::key() const
{
    return cause().kindId() + ' ' + sharedKeyOf(cause());
}

Severity ProblemEntry::severity() const
{
    return std::ranges::min_element(problems, {}, &Problem::severity)->severity;
}

QString ProblemEntry::evidence() const
{
    QStringList sentences{cause().evidence};
    std::vector<int> alsoStuck;
    std::vector<int> alsoFilling;
    for (const Problem& other : std::span(problems).subspan(1)) {
        if (other.kind == ProblemKind::StuckPartition) {
            alsoStuck.push_back(other.partition.value_or(0));
        } else if (other.kind == ProblemKind::DiskFilling) {
            alsoFilling.push_back(other.broker.value_or(0));
        } else {
            sentences.append(other.addendum);
        }
    }
    if (!alsoStuck.empty()) {
        sentences.insert(1, alsoSentence("stuck", "partition", alsoStuck));
    }
    if (!alsoFilling.empty()) {
        sentences.append(alsoSentence("filling", "broker", alsoFilling));
    }
    return sentences.join(' ');
}

std::vector<ProblemEntry> entriesOf(const std::vector<Problem>& ranked)
{
    std::vector<ProblemEntry> entries;
    std::map<QString, size_t> positions;
    for (const Problem& problem : ranked) {
        const size_t position = positions.try_emplace(sharedKeyOf(problem), entries.size()).first->second;
        if (position == entries.size()) {
            entries.emplace_back();
        }
        entries[position].problems.push_back(problem);
    }
    for (ProblemEntry& entry : entries) {
        std::ranges::stable_partition(entry.problems,
                                      [](const Problem& each) { return each.kind != ProblemKind::RetentionLoss; });
        if (entry.cause().kind == ProblemKind::DiskFilling) {
            std::ranges::stable_sort(entry.problems, {},
                                     [](const Problem& each) { return std::pair(each.severity, -each.weight); });
        }
    }
    std::ranges::stable_sort(entries, {}, [](const ProblemEntry& entry) {
        return std::tuple(entry.cause().muted, entry.severity(), entry.cause().kind);
    });
    return entries;
}

} // namespace topicscope
