#pragma once

#include "models/balance/move_status.h"
#include "models/balance/plan_effect.h"
#include "models/tables/row_table.h"

namespace topicscope {

struct EffectRow : BrokerEffect {
    std::int64_t mostBytes = 0;

    [[nodiscard]] QString key() const { return QString::number(broker.id); }
};

struct MoveRow : Move {
    /// In a preview.
    bool struckOut = false;
    /// In the list of moves under way.
    MoveProgress progress;
    bool foreign = false;

    [[nodiscard]] QString key() const { return place.topic + '/' + QString::number(place.partition); }
};

std::vector<EffectRow> effectRows(const std::vector<BrokerEffect>& effects);
std::vector<Column<EffectRow>> effectColumns();
std::vector<Column<MoveRow>> plannedMoveColumns();

/// The moves that the cluster is carrying out apart from the job, and then the job's: copying, failed, waiting and the
/// rest. Of the job's, at most `most`.
std::vector<MoveRow> runningMoveRows(const JobStatus& job, const Metadata& metadata, const Storage& storage,
                                     size_t most);
std::vector<Column<MoveRow>> runningMoveColumns();

} // namespace topicscope
