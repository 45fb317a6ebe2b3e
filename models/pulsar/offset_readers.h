#pragma once

#include "models/pulsar/client.h"

namespace topicscope::pulsar {

/// Statistics cost a request a topic, so a sweep asks for no more than this many, in turn.
constexpr int topicsPerSweep = 100;

std::unique_ptr<OffsetReader> createCounterReader(std::shared_ptr<Client> client, const Metadata& metadata);
std::unique_ptr<OffsetReader> createPositionReader(std::shared_ptr<Client> client, const Metadata& metadata,
                                                   LogPosition position);

} // namespace topicscope::pulsar
