#pragma once

namespace topicscope::limits {

/// Of one topic that is created, grown or simulated.
constexpr int partitions = 100'000;
constexpr int replicationFactor = 32'767;
/// The fastest pace that the lab or an import can be asked to keep.
constexpr int recordsPerSecond = 10'000'000;

} // namespace topicscope::limits
