#pragma once

#include <simdjson.h>

#include <string>
#include <string_view>

namespace topicscope {

/// Wraps simdjson's lazy parser for one text. simdjson is slow to compile, so include this header only from .cpp files.
class JsonCursor {
public:
    /// Wraps the text's value in an array, because simdjson treats a top-level string or number as a special case.
    simdjson::error_code open(std::string_view text, simdjson::ondemand::document& document)
    {
        m_padded.reserve(text.size() + 2 + simdjson::SIMDJSON_PADDING);
        m_padded.assign(1, '[').append(text).push_back(']');
        return m_parser.iterate(m_padded.data(), m_padded.size(), m_padded.capacity()).get(document);
    }

    /// Returns the source text of a number, true, false or null.
    static std::string_view token(simdjson::ondemand::value& value)
    {
        const std::string_view raw = value.raw_json_token();
        return raw.substr(0, raw.find_last_not_of(" \t\r\n") + 1);
    }

    /// Returns the part of the text before `place`.
    [[nodiscard]] std::string_view before(const char* place) const
    {
        return {m_padded.data() + 1, std::max(place, m_padded.data() + 1)};
    }

private:
    std::string m_padded;
    simdjson::ondemand::parser m_parser;
};

} // namespace topicscope
