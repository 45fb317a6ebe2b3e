#pragma once

#include "models/cluster/quorum.h"
#include "models/tables/row_table.h"

namespace topicscope {

std::vector<Column<QuorumNode>> quorumColumns();
std::vector<Column<FeatureLevel>> featureColumns();

} // namespace topicscope
