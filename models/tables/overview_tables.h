#pragma once

#include "models/rates/cluster_summary.h"
#include "models/rates/storage.h"
#include "models/tables/column_choice.h"

namespace topicscope {

struct BrokerRow : BrokerLoad {
    double clusterRate = 0;
    BrokerDisk disk;
    std::int64_t mostBytes = 0;
    bool estimated = false;

    [[nodiscard]] QString key() const { return QString::number(broker.id); }
};

struct HotPartitionRow : HotPartition {
    double highestRate = 0;

    [[nodiscard]] QString key() const { return topic + '/' + QString::number(partition); }
};

std::vector<BrokerRow> brokerRows(const ClusterSummary& summary, const Storage& storage);
std::vector<Column<BrokerRow>> brokerColumns(const Dialect& dialect);
std::vector<HotPartitionRow> hotPartitionRows(const ClusterSummary& summary);
std::vector<Column<HotPartitionRow>> hotPartitionColumns(const Dialect& dialect);

} // namespace topicscope
