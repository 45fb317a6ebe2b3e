#pragma once

#include "models/base/error.h"
#include "models/copy/copy_progress.h"

namespace topicscope {

/// Absent if there is no such file. A copy that was killed comes back with all that it had left marked as doubtful.
Result<std::optional<CopyProgress>> readCopyJournal(const QString& path);
Result<> writeCopyJournal(const QString& path, const CopyProgress& progress);

} // namespace topicscope
