#pragma once

#include "models/base/error.h"

#include <QByteArray>

#include <optional>
#include <string>
#include <string_view>

namespace topicscope {

/// Null and empty are different values, in a key, a value and a header alike.
using Bytes = std::optional<std::string_view>;
using OwnedBytes = std::optional<std::string>;
using Key = Bytes;

/// Wraps the bytes without copying, so the result must not outlive them.
inline QByteArray borrowed(std::string_view bytes)
{
    return QByteArray::fromRawData(bytes.data(), static_cast<qsizetype>(bytes.size()));
}

/// Unlike QString::fromUtf8, keeps a leading byte order mark.
QString toText(std::string_view utf8);
bool isUtf8(std::string_view bytes);
/// UTF-8 without control characters other than tabs and line endings.
bool isPrintable(std::string_view bytes);

std::string toHex(std::string_view bytes);
std::string toBase64(std::string_view bytes);
/// fromHex and fromBase64 skip white space, and reject any other invalid character.
Result<std::string> fromHex(std::string_view text);
Result<std::string> fromBase64(std::string_view text);
/// Takes only what `toBase64` writes, with or without its padding, so that plain words seldom pass for Base64.
std::optional<std::string> fromExactBase64(std::string_view text);
/// Formats rows of `width` bytes, each with its position and its ASCII text.
QString hexDump(std::string_view bytes, size_t width);

} // namespace topicscope
