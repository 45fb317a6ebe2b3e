#pragma once

#include <simdjson.h>

#include <string>
#include <string_view>

namespace topicscope {

/// simdjson's lazy parser on one text. Its header is slow to compile, so only .cpp files include this one.
class JsonCursor {
public:
    /// The document is an array that holds the text's value: simdjson treats a lone string or number apart otherwise.
    simdjson::error_code open(std::string_view text, simdjson::ondemand::document& document)
    {
        m_padded.reserve(text.size() + 2 + simdjson::SIMDJSON_PADDING);
        m_padded.assign(1, '[').append(text).push_back(']');
        return m_parser.iterate(m_padded.data(), m_padded.size(), m_padded.capacity()).get(document);
    }

    /// A number, true, false or null as it is spelled.
    static std::string_view token(simdjson::ondemand::value& value)
    {
        const std::string_view raw = value.raw_json_token();
        return raw.substr(0, raw.find_last_not_of(" \t\r\n") + 1);
    }

    /// The part of the text that comes before the place.
    [[nodiscard]] std::string_view before(const char* place) const
    {
        return {m_padded.data() + 1, std::max(place, m_padded.data() + 1)};
    }

private:
    std::string m_padded;
    simdjson::ondemand::parser m_parser;
};

} // namespace topicscope
