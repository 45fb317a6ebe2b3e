#pragma once

#include "models/cluster/dialect.h"

namespace topicscope::pulsar {

/// Pulsar's texts, columns and defaults.
const Dialect& dialect();

} // namespace topicscope::pulsar
