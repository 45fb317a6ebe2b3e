#pragma once

#include "models/problems/problem.h"

#include <QSet>

#include <map>
#include <set>
#include <vector>

namespace topicscope {

/// What one round of checks has found.
struct Findings {
    /// The keys of the open problems. A check keeps those open by a milder test, so that nothing flaps.
    QSet<QString> open;
    std::vector<Problem> found;
    /// What could not be read. Its problems neither open nor close.
    std::set<ProblemKind> unreadKinds;
    QSet<QString> unreadGroups;

    [[nodiscard]] bool isOpen(const Problem& problem) const { return open.contains(problem.key()); }
    void add(Problem problem) { found.push_back(std::move(problem)); }
};

struct ProblemChange {
    Problem problem;
    bool opened = true;
    qint64 ms = 0;
};

/// Turns findings, which come and go, into problems that open and close.
class ProblemTracker {
public:
    /// Returns empty findings for the checks to fill.
    [[nodiscard]] Findings beginRound() const;
    std::vector<ProblemChange> endRound(Findings findings);

    /// The open problems, the most urgent first.
    [[nodiscard]] std::vector<Problem> ranked() const;
    /// True if a finding has not yet held for long enough to open.
    [[nodiscard]] bool hasPending() const;

private:
    struct Entry {
        Problem problem;
        Clock::time_point firstFound;
        Clock::time_point lastFound;
        bool open = false;
    };

    std::map<QString, Entry> m_entries;
    qint64 m_beganMs = Clock::epochMs();
};

} // namespace topicscope
