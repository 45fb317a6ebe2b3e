#include "models/problems/problem_tracker.h"

namespace topicscope {
namespace {

/// Each subject has been read once within this time of the start.
constexpr qint64 firstReadingsMs = 6000;

} // namespace

Findings ProblemTracker::beginRound() const
{
    Findings findings;
    for (const auto& [key, entry] : m_entries) {
        if (entry.open) {
            findings.open.insert(key);
        }
    }
    return findings;
}

std::vector<ProblemChange> ProblemTracker::endRound(Findings findings)
{
    const auto now = Clock::now();
    const qint64 nowMs = Clock::epochMs();
    std::vector<ProblemChange> changes;
    QSet<QString> found;
    for (Problem& problem : findings.found) {
        const auto [place, isNew] = m_entries.try_emplace(*found.insert(problem.key()), Entry{.firstFound = now});
        Entry& entry = place->second;
        if (!isNew) {
            problem.sinceMs = entry.problem.sinceMs;
            problem.olderThanWatch = entry.problem.olderThanWatch;
        } else {
            problem.sinceMs = problem.sinceMs > 0 ? problem.sinceMs : nowMs;
            problem.olderThanWatch |= problem.sinceMs >= m_beganMs && problem.sinceMs - m_beganMs < firstReadingsMs;
        }
        entry.problem = std::move(problem);
        entry.lastFound = now;
        if (!entry.open && now - entry.firstFound >= entry.problem.opensAfter) {
            entry.open = true;
            changes.push_back({entry.problem, true, nowMs});
        }
    }
    std::erase_if(m_entries, [&](const auto& each) {
        const auto& [key, entry] = each;
        const bool unread =
            findings.unreadKinds.contains(entry.problem.kind) || findings.unreadGroups.contains(entry.problem.group);
        if (found.contains(key) || (entry.open && (unread || now - entry.lastFound < entry.problem.closesAfter))) {
            return false;
        }
        if (entry.open) {
            changes.push_back({entry.problem, false, nowMs});
        }
        return true;
    });
    return changes;
}

std::vector<Problem> ProblemTracker::ranked() const
{
    std::vector<Problem> problems;
    for (const auto& [key, entry] : m_entries) {
        if (entry.open) {
            problems.push_back(entry.problem);
        }
    }
    std::ranges::stable_sort(problems, {}, [](const Problem& problem) {
        // By order of magnitude, or problems of a similar weight would keep changing places.
        return std::tuple(problem.severity, problem.kind, -std::floor(std::log10(1 + problem.weight)), problem.sinceMs);
    });
    return problems;
}

bool ProblemTracker::hasPending() const
{
    return std::ranges::any_of(m_entries, [](const auto& each) { return !each.second.open; });
}

} // namespace topicscope
