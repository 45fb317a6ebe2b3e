#pragma once

#include "models/base/bytes.h"
#include "models/formats/json.h"

/// A mark shows a value that JSON cannot, as an object whose one member has a name that starts with `$`. Encoders turn
/// it back into that value.
namespace topicscope {

inline Json mark(const char* name, Json content)
{
    Json json = Json::object({});
    json.add(name, std::move(content));
    return json;
}

/// Null unless the JSON is that mark.
inline const Json* markContent(const Json& json, std::string_view name)
{
    return json.items.size() == 1 ? json.find(name) : nullptr;
}

inline Json bytesMark(std::string_view bytes)
{
    return mark("$bytes", Json::string(toBase64(bytes)));
}

inline OwnedBytes markedBytes(const Json& json)
{
    const Json* content = markContent(json, "$bytes");
    return content && content->kind == Json::Kind::String ? fromExactBase64(content->text) : std::nullopt;
}

inline Json textOrMark(std::string_view bytes)
{
    return isUtf8(bytes) ? Json::string(bytes) : bytesMark(bytes);
}

inline OwnedBytes textOrMarkedBytes(const Json& json)
{
    return json.kind == Json::Kind::String ? json.text : markedBytes(json);
}

/// A member's name cannot be an object, so a map's key is marked by a prefix.
constexpr std::string_view markedKeyPrefix = "$bytes:";

inline std::string markedKey(std::string_view bytes)
{
    return std::string(markedKeyPrefix) + toBase64(bytes);
}

inline std::string shownKey(std::string_view bytes)
{
    const bool plain = isUtf8(bytes) && !bytes.starts_with(markedKeyPrefix);
    return plain ? std::string(bytes) : markedKey(bytes);
}

inline std::string storedKey(const std::string& shown)
{
    return shown.starts_with(markedKeyPrefix) ? fromBase64(shown.substr(markedKeyPrefix.size())).value_or(shown)
                                              : shown;
}

} // namespace topicscope
