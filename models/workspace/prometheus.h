#pragma once

#include "models/workspace/workspace.h"

namespace topicscope {

/// The workspace's rates, sizes, lag and problems in Prometheus's text format. An unknown or stale figure is left out.
QByteArray prometheusText(Workspace& workspace);

} // namespace topicscope
