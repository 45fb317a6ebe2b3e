#pragma once

#include "models/balance/plan.h"

namespace topicscope {

// Plans in the JSON of kafka-reassign-partitions.sh, which ignores the keys that are ours.

Result<Plan> loadPlan(const QString& path);
Result<> savePlan(const QString& path, const Plan& plan);
/// Also saves the rollback, under `rollbackPath(path)`.
Result<> savePlanAndRollback(const QString& path, const Plan& plan);
/// "plan.rollback.json" for "plan.json".
QString rollbackPath(const QString& path);

} // namespace topicscope
