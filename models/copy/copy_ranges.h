#pragma once

#include "models/copy/copy.h"

/// Between a scan's ranges and a copy's progress.
namespace topicscope {

/// The progress of a copy that has yet to send anything.
CopyProgress progressOfPlan(const ScanPlan& plan, Cluster& source);
/// The records must be in the order of the log.
CopyProgress progressOfRecords(const std::vector<std::shared_ptr<const Record>>& records);

/// Fits a new plan to the ranges that a copy began with, and unless `fromStart` to what is left of them. Fails if the
/// source is no longer the same log.
Result<> fitPlanTo(ScanPlan& plan, const CopyProgress& progress, bool fromStart);

} // namespace topicscope
