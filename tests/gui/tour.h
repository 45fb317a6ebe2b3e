#pragma once

#include "tests/gui/window_driver.h"

namespace topicscope::test {

/// Leads through every page, tab and dialog on the demo traffic, and calls `visit` with the name of each. The brokers
/// must be the caller's own. The traffic first runs for `warmUpMs`, for charts that are worth a look.
void tour(WindowDriver& ui, const Brokers& brokers, int warmUpMs, const std::function<void(const QString&)>& visit);

/// The Schemas page and its dialogs, on a registry of its own.
void tourSchemas(WindowDriver& ui, const Brokers& brokers, const std::function<void(const QString&)>& visit);

/// The open dialog, or else the window.
QWidget& frontmost(WindowDriver& ui);

} // namespace topicscope::test
