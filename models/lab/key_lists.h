#pragma once

#include "models/lab/workload.h"

/// Keys that the user supplies. Byte order marks and line endings are stripped; nothing else is trimmed.
namespace topicscope {

Result<KeyStream> keysFromLines(const QString& text, const Workload& workload, const std::stop_token& stop = {});
Result<KeyStream> keysFromCsv(const QString& text, const Workload& workload, const std::stop_token& stop = {});
Result<KeyStream> keysFromList(const KeyList& keys);

/// Fails if the key would take the stream past a limit.
Result<> checkRoom(const KeyStream& stream, std::string_view key);

} // namespace topicscope
