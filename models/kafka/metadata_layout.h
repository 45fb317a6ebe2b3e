#pragma once

#include "models/cluster/metadata.h"
#include "models/kafka/native.h"
#include "models/kafka/wire/log_messages.h"

/// Turns either client's metadata reply into brokers and topics, sorted.
namespace topicscope::kafka {

/// Has the cluster's id, the racks and the topics' ids too.
Metadata layoutOf(wire::MetadataResponse reply);
Metadata layoutOf(const rd_kafka_metadata_t& reply);

} // namespace topicscope::kafka
