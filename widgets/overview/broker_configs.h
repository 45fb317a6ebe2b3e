#pragma once

#include "models/cluster/cluster.h"

class QWidget;

namespace topicscope {

/// Opens a dialog that lists them.
void showBrokerConfigs(QWidget* parent, const std::shared_ptr<Cluster>& cluster, int broker);

} // namespace topicscope
