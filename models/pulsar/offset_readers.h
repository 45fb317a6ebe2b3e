#pragma once

#include "models/pulsar/client.h"

namespace topicscope::pulsar {

/// The most topics that one sweep polls, since statistics cost one request for each topic. Topics take turns.
constexpr int topicsPerSweep = 100;

std::unique_ptr<OffsetReader> createCounterReader(std::shared_ptr<Client> client, const Metadata& metadata);
std::unique_ptr<OffsetReader> createPositionReader(std::shared_ptr<Client> client, const Metadata& metadata,
                                                   LogPosition position);

} // namespace topicscope::pulsar
