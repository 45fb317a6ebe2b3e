#pragma once

#include "models/balance/snapshot.h"

namespace topicscope {

Result<Snapshot> loadSnapshot(const QString& path);
Result<> saveSnapshot(const QString& path, const Snapshot& snapshot);

} // namespace topicscope
