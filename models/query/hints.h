#pragma once

#include "models/query/tokens.h"

namespace topicscope::sql {

/// A sentence for each piece of the statement that is valid SQL, but seldom means what its writer thinks.
QStringList hintsOn(const Tokens& tokens);

} // namespace topicscope::sql
