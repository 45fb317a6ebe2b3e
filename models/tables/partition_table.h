#pragma once

#include "models/tables/column_choice.h"
#include "models/workspace/workspace.h"

namespace topicscope {

struct PartitionRow {
    Partition partition;
    Health health = Health::Healthy;
    std::int64_t start = unknownOffset;
    std::int64_t end = unknownOffset;
    double rate = unknownNumber;
    Load topicLoad;
    QString leaderAddress;
    double byteRate = unknownNumber;
    Counters counters;
    /// The broker's error for an unknown end offset. Null if the broker reported no error.
    std::shared_ptr<const Error> error;
    std::int64_t size = unknownSize;
    bool sizeEstimated = false;
    std::vector<StoredCopy> copies;
    /// Of a move that is under way, from 0 to 1.
    double copiedShare = unknownNumber;
    std::int64_t localStart = unknownOffset;

    [[nodiscard]] QString key() const { return QString::number(partition.id); }
};

std::vector<PartitionRow> partitionRows(Workspace& workspace, const Topic& topic);
std::vector<Column<PartitionRow>> partitionColumns(const Dialect& dialect);

} // namespace topicscope
