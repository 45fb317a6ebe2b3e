#pragma once

#include "models/net/route.h"

#include <functional>

class QWidget;

namespace topicscope {

/// `offered` are entries to add to the route's address map. Calls `done` if the user confirms.
void editRoute(QWidget* parent, const NetworkRoute& route, const QStringList& offered,
               const std::function<void(const NetworkRoute&)>& done);

} // namespace topicscope
