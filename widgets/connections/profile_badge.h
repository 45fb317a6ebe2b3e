#pragma once

#include "models/profiles/profile.h"

#include <QIcon>

namespace topicscope {

/// Of one of `profileColours`. Null for none.
QIcon swatch(const QString& colour);
/// A band across the window in the profile's colour, with its name and whether it is read-only. Hidden without either.
QWidget* profileBadge(const Profile& profile);

} // namespace topicscope
