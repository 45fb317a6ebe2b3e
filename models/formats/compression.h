#pragma once

#include "models/base/error.h"

#include <string>
#include <string_view>

namespace topicscope {

namespace limits {
constexpr size_t expandedBytes = 64 << 20;
} // namespace limits

/// Compression that an application applied to one key or value, as opposed to a batch.
enum class Compression { Gzip, Zstd, Zlib, Deflate, Snappy };

/// Recognises gzip and zstd, which begin with a signature.
inline std::optional<Compression> compressionOf(std::string_view bytes)
{
    if (bytes.starts_with("\x1f\x8b\x08")) {
        return Compression::Gzip;
    }
    return bytes.starts_with("\x28\xb5\x2f\xfd") ? std::optional(Compression::Zstd) : std::nullopt;
}

QString compressionName(Compression kind);
Result<std::string> expand(Compression kind, std::string_view bytes);
std::string compress(Compression kind, std::string_view bytes);

} // namespace topicscope
