#pragma once

#include "models/rates/cluster_monitor.h"
#include "models/tables/row_table.h"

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

    [[nodiscard]] QString key() const { return QString::number(partition.id); }
};

std::vector<PartitionRow> partitionRows(const ClusterMonitor& monitor, const Topic& topic,
                                        const std::vector<std::int64_t>& starts);
std::vector<Column<PartitionRow>> partitionColumns(const Capabilities& capabilities);

} // namespace topicscope
