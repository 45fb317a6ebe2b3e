#pragma once

#include <QString>

#include <string>
#include <variant>
#include <vector>

namespace topicscope {

/// The way to a value within a JSON document. Each step is a member's name or an item's index.
using JsonPath = std::vector<std::variant<std::string, int>>;

/// The index that `[*]` stands for.
constexpr int anyJsonItem = -1;
/// A regular expression for a string in double or single quotes.
inline const QString quotedPattern = R"("(?:[^"\\]|\\.)*+"|'[^']*+')";

/// Removes steps such as `.items[0]["unit price"]` from the front of the text, and returns them.
JsonPath takeJsonSteps(QString& text);
/// Writes a member's name as a step that `takeJsonSteps` reads back.
QString jsonStepText(std::string_view name);

} // namespace topicscope
