#pragma once

#include "models/rates/cluster_summary.h"
#include "models/tables/column_choice.h"

namespace topicscope {

struct BrokerRow : BrokerLoad {
    double clusterRate = 0;

    [[nodiscard]] QString key() const { return QString::number(broker.id); }
};

struct HotPartitionRow : HotPartition {
    double highestRate = 0;

    [[nodiscard]] QString key() const { return topic + '/' + QString::number(partition); }
};

std::vector<BrokerRow> brokerRows(const ClusterSummary& summary);
std::vector<Column<BrokerRow>> brokerColumns(const Dialect& dialect);
std::vector<HotPartitionRow> hotPartitionRows(const ClusterSummary& summary);
std::vector<Column<HotPartitionRow>> hotPartitionColumns(const Dialect& dialect);

} // namespace topicscope
