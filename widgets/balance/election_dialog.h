#pragma once

#include "models/workspace/workspace.h"

class QWidget;

namespace topicscope {

class Banner;

/// Previews and makes the election of the whole cluster's preferred leaders. `messages` gets the outcome.
void askToElectLeaders(QWidget* parent, Workspace& workspace, Banner* messages);

} // namespace topicscope
