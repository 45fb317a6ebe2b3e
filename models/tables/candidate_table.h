#pragma once

#include "models/lab/key_ranking.h"
#include "models/tables/row_table.h"

namespace topicscope {

struct CandidateRow : KeyCandidate {
    /// The place in the ranking, from 1. 0 for today's key, and for a key that the user typed.
    int rank = 0;

    [[nodiscard]] QString key() const { return choice.name(); }
};

std::vector<Column<CandidateRow>> candidateColumns();
/// Compares a candidate with today's key, in a sentence or two.
QString candidateStatement(const KeyCandidate& candidate, const KeyCandidate& today);

} // namespace topicscope
