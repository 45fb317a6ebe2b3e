#include "models/messages/unescape.h"

#include <QString>

#include <charconv>

namespace topicscope {
namespace {

/// Removes a run of \uXXXX from the front of the text. A character beyond 16 bits takes two of them.
QString takeCodeUnits(std::string_view& text)
{
    constexpr size_t escapeLength = 6;
    QString units;
    for (std::uint16_t unit = 0;
         text.size() >= escapeLength && text.starts_with("\\u") &&
         std::from_chars(&text[2], text.begin() + escapeLength, unit, 16).ptr == text.begin() + escapeLength;
         text.remove_prefix(escapeLength)) {
        units += QChar(unit);
    }
    return units;
}

} // namespace

std::string unescaped(std::string_view text)
{
    constexpr std::string_view letters = "\"\\/bfnrt";
    constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
    std::string plain;
    plain.reserve(text.size());
    for (size_t backslash = text.find('\\'); backslash != std::string_view::npos; backslash = text.find('\\')) {
        plain += text.substr(0, backslash);
        text.remove_prefix(backslash);
        if (const QString units = takeCodeUnits(text); !units.isEmpty()) {
            plain += units.toStdString();
            continue;
        }
        const size_t letter = text.size() > 1 ? letters.find(text[1]) : std::string_view::npos;
        plain += letter == std::string_view::npos ? '\\' : meanings[letter];
        text.remove_prefix(letter == std::string_view::npos ? 1 : 2);
    }
    return plain += text;
}

} // namespace topicscope
