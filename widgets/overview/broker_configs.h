#pragma once

#include "models/cluster/gated_cluster.h"

class QWidget;

namespace topicscope {

/// Opens a dialog that lists the broker's configs.
void showBrokerConfigs(QWidget* parent, const GatedCluster& cluster, int broker);

} // namespace topicscope
