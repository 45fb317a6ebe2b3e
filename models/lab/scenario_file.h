#pragma once

#include "models/lab/scenario.h"

namespace topicscope {

/// Fields that the file leaves out take their defaults. A key file's path is relative to the scenario.
Result<Scenario> loadScenario(const QString& path);
Result<> saveScenario(const Scenario& scenario, const QString& path);

/// Returns the paths of the built-in scenarios. Each file is named after its example.
QStringList exampleScenarios();

} // namespace topicscope
