#include "models/problems/problem_tracker.h"

namespace topicscope {
namespace {

/// Each subject has been read once within this time of the start.
constexpr qint64 firstReadingsMs = 6000;
/// Every check has had enough readings after this time.
constexpr std::chrono::seconds confirmationTime{40};

} // namespace

bool Findings::keep(const Problem& problem)
{
    const Problem* earlier = open.value(problem.key());
    if (earlier) {
        add(*earlier);
    }
    return earlier != nullptr;
}

void ProblemTracker::resume(const std::vector<Problem>& problems)
{
    for (const Problem& problem : problems) {
        m_entries.try_emplace(problem.key(), Entry{problem, Clock::now(), Clock::now(), false, true});
    }
}

std::vector<Problem> ProblemTracker::unconfirmed() const
{
    std::vector<Problem> problems;
    for (const auto& [key, entry] : m_entries) {
        if (entry.unconfirmed) {
            problems.push_back(entry.problem);
        }
    }
    return problems;
}

Findings ProblemTracker::beginRound() const
{
    Findings findings;
    for (const auto& [key, entry] : m_entries) {
        if (entry.open || entry.unconfirmed) {
            findings.open.insert(key, &entry.problem);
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
        if (!entry.open && (entry.unconfirmed || now - entry.firstFound >= entry.problem.opensAfter)) {
            entry.open = true;
            changes.push_back({entry.problem, true, nowMs, std::exchange(entry.unconfirmed, false)});
        }
    }
    std::erase_if(m_entries, [&](const auto& each) {
        const auto& [key, entry] = each;
        const bool unread =
            findings.unreadKinds.contains(entry.problem.kind) || findings.unreadGroups.contains(entry.problem.group);
        const bool announced = entry.open || entry.unconfirmed;
        const auto grace = entry.unconfirmed ? confirmationTime : entry.problem.closesAfter;
        if (found.contains(key) || (announced && (unread || now - entry.lastFound < grace))) {
            return false;
        }
        if (announced) {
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
