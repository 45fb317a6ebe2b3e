#pragma once

#include "models/formats/codec.h"
#include "models/messages/draft.h"

namespace topicscope {

/// A record as one line of JSON, and back, without loss. docs/formats.md describes it.

void appendJsonLine(std::string& out, const QString& topic, const RecordView& record, const Codecs& codecs);
Result<Draft> parseJsonLine(std::string_view line);

void appendHeadersJson(std::string& out, std::span<const HeaderView> headers);
Result<std::vector<Header>> parseHeadersJson(std::string_view json);

/// What an export adds beside the bytes: their text, where the format makes more of them than they show themselves.
std::optional<std::string> decodedText(Bytes bytes, const Codec& codec);

} // namespace topicscope
