#pragma once

#include "models/net/ssh_question.h"

class QWidget;

namespace topicscope {

/// Puts each of ssh's questions in a dialog over the window. Once the window is gone, it declines.
SshAsker sshAskerIn(QWidget* window);

} // namespace topicscope
