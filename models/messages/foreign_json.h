#pragma once

#include "models/formats/json.h"

#include <QStringList>

namespace topicscope {

/// Restates a record that kcat, kaf or rpk printed with the members of Topicscope's own JSON Lines. Any other object is
/// returned as it is. Adds to `notes` where the tool's output leaves a doubt.
Result<Json> inOwnLayout(Json record, QStringList& notes);

} // namespace topicscope
