#pragma once

#include "models/problems/problem.h"

#include <vector>

namespace topicscope {

/// One line of the list of problems. A group's stuck partitions and its lag on one topic share an entry with the loss
/// of records that they threaten. All disks that are filling share one too.
struct ProblemEntry {
    /// Never empty. The cause comes first.
    std::vector<Problem> problems;

    [[nodiscard]] const Problem& cause() const { return problems.front(); }
    /// Stays the same for as long as the entry has the same buttons.
    [[nodiscard]] QString key() const;
    [[nodiscard]] Severity severity() const;
    /// The cause's evidence, and a sentence on the other problems.
    [[nodiscard]] QString evidence() const;
};

/// Keeps the order of the ranked problems, but puts the muted ones last.
std::vector<ProblemEntry> entriesOf(const std::vector<Problem>& ranked);

} // namespace topicscope
