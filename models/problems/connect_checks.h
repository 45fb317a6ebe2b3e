#pragma once

#include "models/connect/connector.h"
#include "models/problems/problem_tracker.h"

namespace topicscope {

/// Finds one problem for each connector that has failed, or has a failed task. Its subject is the connector's name.
void checkConnectors(const std::vector<Connector>& connectors, Findings& findings);

} // namespace topicscope
