#pragma once

#include "models/pulsar/client.h"

namespace topicscope::pulsar {

/// The most topics that one sweep polls, since statistics cost one request for each topic. Topics take turns.
constexpr int topicsPerSweep = 100;

/// `holder` is the Pulsar topic that holds the partition.
Result<std::int64_t> readPublishTime(Client& client, const QString& holder, const MessageId& id,
                                     const std::stop_token& stop);

std::unique_ptr<OffsetReader> createCounterReader(std::shared_ptr<Client> client, const Metadata& metadata);
std::unique_ptr<OffsetReader> createPositionReader(std::shared_ptr<Client> client, const Metadata& metadata,
                                                   LogPosition position);

} // namespace topicscope::pulsar
