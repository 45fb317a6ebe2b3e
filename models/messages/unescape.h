#pragma once

#include <string>
#include <string_view>

namespace topicscope {

/// Replaces each of JSON's escapes by its character, wherever it stands. The text need not be JSON, and any other
/// backslash stays.
std::string unescaped(std::string_view text);

} // namespace topicscope
