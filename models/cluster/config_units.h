#pragma once

#include "models/base/error.h"

namespace topicscope {

/// Shows a duration or a size in the largest unit that is exact, such as "3 d" or "1.5 GiB". Empty if the key takes no
/// unit, or the value is no number.
QString configInUnits(const QString& key, const QString& value);
/// Turns a typed value into the broker's: "3d" into milliseconds, "1.5 GiB" into bytes, and "[a,b]" into "a,b". A bare
/// number stays as it is.
Result<QString> parseConfigValue(const QString& key, const QString& typed);
/// An example of what may be typed. Empty if the key takes no unit.
QString configUnitHint(const QString& key);
/// A line on what a common key of a topic or a quota does. Empty for any other key.
QString configPurpose(const QString& key);

} // namespace topicscope
