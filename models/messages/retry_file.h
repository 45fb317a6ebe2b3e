#pragma once

#include "models/messages/importer.h"

namespace topicscope {

enum class Undelivered {
    /// Refused, or never sent. Sending them again cannot duplicate them.
    NotStored,
    /// The broker may have stored them.
    Unknown,
};

std::int64_t countOf(Undelivered kind, const ImportStatus& status);
/// Copies those records of an import from its file to a file of JSON Lines, as they were before any encoding. Blocks.
Result<> saveUndelivered(Undelivered kind, const RecordFile& source, const ImportStatus& status, const QString& path);

} // namespace topicscope
