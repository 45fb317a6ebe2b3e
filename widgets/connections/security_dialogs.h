#pragma once

#include "models/profiles/profile.h"

class QWidget;

/// Each returns at once, and calls `done` only if the user confirms.
namespace topicscope {

void editSecurity(QWidget* parent, const Profile& profile, const std::function<void(const Settings&)>& done);
/// Asks for what the profile lacks. The answers are used for one connection, and kept nowhere.
void askForSecrets(QWidget* parent, const Profile& profile, const std::function<void(const Profile&)>& done);

} // namespace topicscope
