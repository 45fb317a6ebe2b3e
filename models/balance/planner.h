#pragma once

#include "models/balance/plan.h"
#include "models/balance/snapshot.h"

namespace topicscope {

struct Goal {
    enum class Kind { Even, Drain, Fill, Factor, ByHand };

    Kind kind = Kind::Even;
    /// The brokers to drain, to fill or to leave out when evening out, or the replicas of a move by hand.
    std::vector<int> brokers;
    /// For a new factor and for a move by hand.
    QString topic;
    int partition = 0;
    int factor = 0;
    int diskPercent = defaultDiskPercent;
};

/// Works out the moves that reach the goal, or come closest. The same input always gives the same plan. Fails if the
/// goal itself breaks a hard rule.
Result<Plan> planMoves(const Snapshot& snapshot, const Goal& goal);

/// Parses broker ids, separated by commas or spaces.
Result<std::vector<int>> parseBrokerIds(const QString& text);

} // namespace topicscope
