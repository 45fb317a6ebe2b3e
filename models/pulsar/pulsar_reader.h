#pragma once

#include "models/cluster/reader.h"
#include "models/pulsar/client.h"

namespace topicscope::pulsar {

/// Reads by REST and by WebSocket, whichever serves each stretch of a log. Neither is enough: REST costs a request an
/// entry and mangles some keys, and the broker's WebSocket reader is slow on batches and falls silent at a null value.
std::unique_ptr<RecordReader> createReader(std::shared_ptr<Client> client);

} // namespace topicscope::pulsar
