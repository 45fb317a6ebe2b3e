#pragma once

namespace topicscope::limits {

/// The most partitions of a topic that is created, grown or simulated.
constexpr int partitions = 100'000;
constexpr int replicationFactor = 32'767;
/// The largest record that is sent.
constexpr int recordBytes = 32 << 20;
/// The highest send rate that the lab or an import accepts.
constexpr int recordsPerSecond = 10'000'000;

} // namespace topicscope::limits
