#pragma once

#include "models/formats/json.h"
#include "models/formats/json_path.h"

#include <memory>

namespace topicscope {

/// A value within a JSON text.
struct PickedJson {
    Json::Kind kind = Json::Kind::Null;
    /// A string's content. For any other value, its JSON without white space.
    std::string_view text;
};

/// Takes single values out of a JSON object or array, without building the rest. For one thread at a time.
class JsonPicker {
public:
    JsonPicker();
    ~JsonPicker();

    /// Returns false unless the text is an object or an array. Only the parts that `pick` passes are checked in full.
    bool open(std::string_view json);
    /// Absent if the path leads nowhere. Of members that share a name, the first counts. Valid until the next call.
    std::optional<PickedJson> pick(const JsonPath& path);
    /// False once the text has turned out not to be JSON.
    [[nodiscard]] bool valid() const { return m_valid; }

private:
    struct Parser;

    std::unique_ptr<Parser> m_parser;
    bool m_valid = false;
};

} // namespace topicscope
