#pragma once

#include "models/base/bytes.h"
#include "models/formats/decoded.h"

/// The records of Kafka Connect's JsonConverter, which carry their schema: {"schema": …, "payload": …}.
namespace topicscope {

/// A quick look at the start of the text.
bool looksLikeConnectJson(std::string_view bytes);
/// Shows the payload, with its decimals, dates and times spelled out.
Result<Decoded> decodeConnectJson(std::string_view bytes);
/// Puts the payload under the schema of the original record.
Result<std::string> encodeConnectJson(std::string_view payload, Bytes original);

} // namespace topicscope
