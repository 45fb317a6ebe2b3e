#pragma once

namespace topicscope::limits {

/// Of one topic that is created, grown or simulated.
constexpr int partitions = 100'000;
constexpr int replicationFactor = 32'767;
constexpr int bootstrapServers = 100;

} // namespace topicscope::limits
