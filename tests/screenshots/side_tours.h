#pragma once

#include "tests/gui/window_driver.h"

namespace topicscope::test {

/// A day of rates from timestamps, with a spike.
void tourLastNight(WindowDriver& ui, const Brokers& brokers, const std::function<void(const QString&)>& visit);

/// 300 topics and 30 groups with long names, on brokers of their own. One broker restarts at the end.
void tourCrowded(WindowDriver& ui, const std::function<void(const QString&)>& visit);

/// The pages of a Pulsar connection, on a broker of its own.
void tourPulsar(WindowDriver& ui, const std::function<void(const QString&)>& visit);

/// A connector that works and one that has failed, on a broker and a worker of their own.
void tourConnect(WindowDriver& ui, const std::function<void(const QString&)>& visit);

/// What only a secured, read-only or failing cluster shows, on a broker of its own.
void tourSecured(WindowDriver& ui, const std::function<void(const QString&)>& visit);

} // namespace topicscope::test
