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
/// The index of an item that is counted from the array's end. The last item is 1.
constexpr int jsonItemFromEnd(int count)
{
    return anyJsonItem - count;
}
/// Put before a header's name wherever the user may name a header in place of a JSON path.
inline const QString headerPathPrefix = "header:";
/// A regular expression for a string in double or single quotes.
inline const QString quotedPattern = R"("(?:[^"\\]|\\.)*+"|'[^']*+')";

/// Removes steps such as `.items[0]["unit price"]` from the front of the text, and returns them. With
/// `inParentheses`, a name ends at a closing one.
JsonPath takeJsonSteps(QString& text, bool inParentheses = false);
/// The name of the last member on the path. Empty if it has none.
std::string lastMemberOf(const JsonPath& path);
/// Writes a member's name as a step that `takeJsonSteps` reads back.
QString jsonStepText(std::string_view name);

} // namespace topicscope
