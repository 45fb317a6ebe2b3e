#pragma once

#include "models/profiles/profile.h"

#include <QIcon>

namespace topicscope {

/// Returns an icon for a colour in `profileColours`, or a null icon for no colour.
QIcon swatch(const QString& colour);
/// Returns a band across the window in the profile's colour, with the profile's name and read-only state. Hidden if the
/// profile has no colour and is not read-only.
QWidget* profileBadge(const Profile& profile);

/// Marks a widget as the one that shows this connection.
void markConnection(QWidget* view, const Profile& profile);
/// For a dialog that changes a cluster: a band like that for the connection which an ancestor shows. Hidden if none
/// does.
QWidget* clusterBand(const QWidget* parent);
/// Whether an ancestor shows a connection that is read-only. Enforcement is left to the gate.
bool isInReadOnlyConnection(const QWidget* widget);

} // namespace topicscope
