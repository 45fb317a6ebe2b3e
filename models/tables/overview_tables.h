#pragma once

#include "models/rates/cluster_summary.h"
#include "models/tables/row_table.h"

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
std::vector<Column<BrokerRow>> brokerColumns(const Capabilities& capabilities);
std::vector<HotPartitionRow> hotPartitionRows(const ClusterSummary& summary);
std::vector<Column<HotPartitionRow>> hotPartitionColumns(const Terms& terms);

} // namespace topicscope
