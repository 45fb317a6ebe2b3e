#pragma once

#include "models/profiles/profile.h"

#include <QIcon>

namespace topicscope {

/// Returns an icon for a colour in `profileColours`, or a null icon for no colour.
QIcon swatch(const QString& colour);
/// Returns a band across the window in the profile's colour, with the profile's name and read-only state. Hidden if the
/// profile has no colour and is not read-only.
QWidget* profileBadge(const Profile& profile);

} // namespace topicscope
