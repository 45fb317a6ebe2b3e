#pragma once

#include "models/tables/jumps.h"

class QWidget;

namespace topicscope {

/// Returns a jump for each of the widget's current tabs, buttons and menu actions, including its tables' menus.
std::vector<Jump> offeredBy(const QWidget& widget);

} // namespace topicscope
