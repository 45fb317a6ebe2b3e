#pragma once

#include "models/lab/scenario.h"

namespace topicscope {

/// Fields that the file leaves out take their defaults. A key file's path is relative to the scenario.
Result<Scenario> loadScenario(const QString& path);
Result<> saveScenario(const Scenario& scenario, const QString& path);

/// The paths of the scenarios that are built in. Each file's name is the example's.
QStringList exampleScenarios();

} // namespace topicscope
