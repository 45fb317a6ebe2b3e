#include "models/problems/problem_entry.h"

#include "models/base/format.h"

#include <map>

namespace topicscope {
namespace {

QString sharedKeyOf(const Problem& problem)
{
    const bool ofReading = problem.kind == ProblemKind::StuckPartition || problem.kind == ProblemKind::LagGrowing ||
                           problem.kind == ProblemKind::RetentionLoss;
    return (problem.muted ? "muted " : "") +
           (ofReading ? "reading " + problem.group + ' ' + problem.topic : problem.key());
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
    for (const Problem& other : std::span(problems).subspan(1)) {
        if (other.kind == ProblemKind::StuckPartition) {
            alsoStuck.push_back(other.partition.value_or(0));
        } else {
            sentences.append(other.addendum);
        }
    }
    if (!alsoStuck.empty()) {
        std::ranges::sort(alsoStuck);
        sentences.insert(1, QString("Also stuck: %1 %2.")
                                .arg(alsoStuck.size() == 1 ? "partition" : "partitions", format::ranges(alsoStuck)));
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
    }
    std::ranges::stable_sort(entries, {}, [](const ProblemEntry& entry) {
        return std::tuple(entry.cause().muted, entry.severity(), entry.cause().kind);
    });
    return entries;
}

} // namespace topicscope
