#pragma once

#include "models/workspace/workbench.h"

class QPushButton;

namespace topicscope {

/// A button that says how many fields are masked, and opens the dialog that lists them.
QPushButton* maskButton(Workbench& workbench);
Result<> addMask(Workbench& workbench, const QString& rule);

} // namespace topicscope
