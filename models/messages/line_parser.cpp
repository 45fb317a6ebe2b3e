#include "models/messages/line_parser.h"

#include "models/base/csv_reader.h"
#include "models/messages/record_json.h"

namespace topicscope {
namespace {

/// Removes the text up to the separator and the separator itself, and returns the text. Absent without a separator.
Bytes takeUntil(std::string_view& text, std::string_view separator)
{
    const size_t position = text.find(separator);
    if (position == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view before = text.substr(0, position);
    text.remove_prefix(position + separator.size());
    return before;
}

} // namespace

LineParser::LineParser(const RecordFile& file)
    : m_json(file.format == FileFormat::JsonLines),
      m_keySeparator((file.keySeparator == "\\t" ? "\t" : file.keySeparator).toStdString()), m_syntax(file.console)
{
}

std::optional<Result<Draft>> LineParser::parse(std::string_view line)
{
    line = line.substr(0, line.find_last_not_of("\r\n") + 1);
    ++m_lines;
    if (!m_json) {
        m_emptyLines += line.empty() ? 1 : 0;
        return line.empty() ? std::nullopt : std::optional(parsePlain(line));
    }
    // Concatenated files have a byte order mark at the start of each part.
    line.remove_prefix(line.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    const std::string_view trimmed = line.substr(0, line.find_last_not_of(" \t") + 1);
    // By default, rpk and jq spread a record over lines, with its two braces alone on theirs.
    if (trimmed == "{" || !m_unfinished.empty()) {
        m_unfinishedFrom = m_unfinished.empty() ? m_lines : m_unfinishedFrom;
        m_unfinished.append(line).push_back('\n');
        if (trimmed != "}" && std::ssize(m_unfinished) <= limits::lineBytes) {
            return std::nullopt;
        }
        return parseJsonLine(std::exchange(m_unfinished, {}), m_notes);
    }
    return trimmed.empty() ? std::nullopt : std::optional(parseJsonLine(line, m_notes));
}

Result<> LineParser::finish() const
{
    return m_unfinished.empty() ? Result<>()
                                : invalid(QString("Line %1: The record that starts here is not JSON, or its closing "
                                                  "brace is not on a line of its own.")
                                              .arg(m_unfinishedFrom));
}

OwnedBytes LineParser::fieldOf(std::string_view text) const
{
    return m_syntax.nullMarker == text ? OwnedBytes() : std::string(text);
}

Result<std::vector<Header>> LineParser::parseHeaders(std::string_view text) const
{
    std::vector<Header> headers;
    while (!text.empty()) {
        const Bytes next = takeUntil(text, m_syntax.headerSeparator);
        std::string_view pair = next ? *next : std::exchange(text, {});
        const Bytes name = takeUntil(pair, m_syntax.headerNameSeparator);
        if (!name && !m_syntax.lenient) {
            return invalid(QString("The header '%1' has no '%2' after its name.")
                               .arg(toText(pair).left(40), toText(m_syntax.headerNameSeparator)));
        }
        headers.push_back({std::string(name.value_or(pair)), name ? fieldOf(pair) : std::nullopt});
    }
    return headers;
}

Result<Draft> LineParser::parsePlain(std::string_view line) const
{
    const Bytes headerText = m_syntax.headersEnd.empty() ? std::nullopt : takeUntil(line, m_syntax.headersEnd);
    const Bytes key = m_keySeparator.empty() ? std::nullopt : takeUntil(line, m_keySeparator);
    if (!m_syntax.lenient && !headerText && !m_syntax.headersEnd.empty()) {
        return invalid(QString("The line has no '%1' after its headers.").arg(toText(m_syntax.headersEnd)));
    }
    if (!m_syntax.lenient && !key && !m_keySeparator.empty()) {
        return invalid(QString("The line has no key separator '%1'.").arg(toText(m_keySeparator)));
    }
    return parseHeaders(headerText && fieldOf(*headerText) ? *headerText : "").map([&](std::vector<Header> headers) {
        return Draft{key ? fieldOf(*key) : std::nullopt, fieldOf(line), std::move(headers)};
    });
}

} // namespace topicscope
