#pragma once

#include "models/problems/problem.h"

#include <QHash>
#include <QSet>

#include <map>
#include <set>
#include <vector>

namespace topicscope {

/// What one round of checks has found.
struct Findings {
    /// The open problems by their keys, valid until the round ends. A check keeps those open by a milder test, so that
    /// nothing flaps.
    QHash<QString, const Problem*> open;
    std::vector<Problem> found;
    /// What could not be read. Problems about these subjects neither open nor close.
    std::set<ProblemKind> unreadKinds;
    QSet<QString> unreadGroups;

    [[nodiscard]] bool isOpen(const Problem& problem) const { return open.contains(problem.key()); }
    void add(Problem problem) { found.push_back(std::move(problem)); }
    /// Keeps a problem as it is, for a check that cannot judge it now. Returns false if the problem is not open.
    bool keep(const Problem& problem);
};

struct ProblemChange {
    Problem problem;
    bool opened = true;
    qint64 ms = 0;
    /// True for the opening of a problem that an earlier watch had already found.
    bool resumed = false;
};

/// Turns findings, which come and go, into problems that open and close.
class ProblemTracker {
public:
    /// Returns empty findings for the checks to fill.
    [[nodiscard]] Findings beginRound() const;
    std::vector<ProblemChange> endRound(Findings findings);

    /// Takes over the open problems of an earlier watch. Each is listed as soon as a check finds it still there, and is
    /// closed if none does.
    void resume(const std::vector<Problem>& problems);
    /// The problems taken over that are still waiting for a check.
    [[nodiscard]] std::vector<Problem> unconfirmed() const;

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
        bool unconfirmed = false;
    };

    std::map<QString, Entry> m_entries;
    qint64 m_beganMs = Clock::epochMs();
};

} // namespace topicscope
