#pragma once

#include "models/cluster/dialect.h"

namespace topicscope::kafka {

/// Kafka's texts, columns and defaults.
const Dialect& dialect();

} // namespace topicscope::kafka
