#pragma once

#include "models/cluster/metadata.h"
#include "models/kafka/wire/channel.h"

/// No reply names the broker that sends it, so these functions go by what only one broker answers. Each blocks.
namespace topicscope::kafka {

/// The brokers for whose partitions the channel answers as the leader. Empty if it leads none that can be seen.
std::vector<int> brokersServedBy(wire::Channel& channel, const Metadata& metadata, const std::stop_token& stop);

/// Fails if the mapped address leads to another broker or cluster. Returns false if that cannot be told.
Result<bool> confirmMappedBroker(wire::Channel& channel, const Broker& broker, const Endpoint& target,
                                 const Metadata& metadata, const std::stop_token& stop);

} // namespace topicscope::kafka
