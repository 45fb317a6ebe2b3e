#pragma once

#include "models/base/bytes.h"
#include "models/formats/decoded.h"

/// The records that Kafka's coordinators write to __consumer_offsets and __transaction_state.
namespace topicscope {

enum class InternalTopic { ConsumerOffsets, TransactionState };

std::optional<InternalTopic> internalTopicNamed(const QString& topic);
Result<Decoded> decodeInternalKey(InternalTopic topic, std::string_view key);
/// The key says what the value is.
Result<Decoded> decodeInternalValue(InternalTopic topic, Bytes key, std::string_view value);

} // namespace topicscope
