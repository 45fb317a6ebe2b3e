#pragma once

#include "models/formats/codec.h"
#include "models/messages/draft.h"

namespace topicscope {

/// Lossless conversion between records and lines of JSON. docs/formats.md describes the format.

void appendJsonLine(std::string& out, const QString& topic, const RecordView& record, const Codecs& codecs);
/// A line that `parseJsonLine` turns into the same draft.
std::string jsonLineOf(const Draft& draft);
/// Also reads the JSON of kcat, kaf and rpk, and adds to `notes` where that leaves a doubt.
Result<Draft> parseJsonLine(std::string_view line, QStringList& notes);

void appendHeadersJson(std::string& out, std::span<const HeaderView> headers);
Result<std::vector<Header>> parseHeadersJson(std::string_view json);

/// Returns the decoded text that an export adds beside the raw bytes. Absent if the bytes are null, cannot be decoded,
/// or are already their own text.
std::optional<std::string> decodedText(Bytes bytes, const RecordView& record, const Codec& codec);

} // namespace topicscope
