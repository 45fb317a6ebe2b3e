#pragma once

#include "tests/gui/window_driver.h"

namespace topicscope::test {

/// The pages of a Pulsar connection, on a broker of its own.
void tourPulsar(WindowDriver& ui, const std::function<void(const QString&)>& visit);

/// What only a secured, read-only or failing cluster shows, on a broker of its own.
void tourSecured(WindowDriver& ui, const std::function<void(const QString&)>& visit);

} // namespace topicscope::test
