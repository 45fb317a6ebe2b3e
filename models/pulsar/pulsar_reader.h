#pragma once

#include "models/cluster/reader.h"
#include "models/pulsar/client.h"

namespace topicscope::pulsar {

/// Reads by REST or by WebSocket, whichever suits each part of a log. Neither is enough alone: REST costs a request for
/// each entry and corrupts some keys, and the broker's WebSocket reader is slow on batches and stalls at a null value.
std::unique_ptr<RecordReader> createReader(std::shared_ptr<Client> client);

} // namespace topicscope::pulsar
