#pragma once

#include "models/profiles/profile.h"

class QWidget;

/// Each function returns at once, and calls `done` only if the user confirms.
namespace topicscope {

void editSecurity(QWidget* parent, const Profile& profile, const std::function<void(const Settings&)>& done);
/// Asks for the secrets that the profile lacks. The answers are used for one connection, and never stored.
void askForSecrets(QWidget* parent, const Profile& profile, const std::function<void(const Profile&)>& done);

} // namespace topicscope
