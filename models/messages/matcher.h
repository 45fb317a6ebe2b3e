#pragma once

#include "models/formats/codec.h"
#include "models/messages/json_filter.h"

#include <memory>

namespace topicscope {

namespace limits {
constexpr int queryLength = 10'000;
} // namespace limits

/// A record must match every field that is set.
struct Query {
    /// `text` and `regex` search the key, the value and the headers.
    QString text;
    QString regex;
    bool ignoreCase = false;
    /// Must match the whole key.
    std::optional<QString> key;
    /// `name`, or `name=value`.
    QString header;
    /// A JsonFilter on the value.
    QString where;
    /// Turns the search round: it finds the records that it could not read. Alone, those that do not decode.
    bool unreadable = false;
    /// Must be the key's very bytes, whatever its format.
    OwnedBytes keyBytes;

    [[nodiscard]] bool empty() const
    {
        return text.isEmpty() && regex.isEmpty() && !key && header.isEmpty() && where.isEmpty() && !unreadable &&
               !keyBytes;
    }
};

/// A compiled query. Not thread-safe.
class Matcher {
public:
    struct Verdict {
        bool matches = true;
        /// A part of the record could not be decoded, so a match may have been missed.
        bool unsearchable = false;
    };

    static Result<Matcher> compile(const Query& query);

    [[nodiscard]] Verdict test(const RecordView& record, const Codecs& codecs) const;
    /// Says why `test` found the record unsearchable.
    [[nodiscard]] static QString whyUnsearchable(const RecordView& record, const Codecs& codecs);

private:
    class Pattern;

    Matcher() = default;
    [[nodiscard]] bool hasHeader(const RecordView& record) const;

    std::vector<std::shared_ptr<const Pattern>> m_patterns;
    std::optional<std::string> m_key;
    OwnedBytes m_keyBytes;
    std::optional<Header> m_header;
    std::optional<JsonFilter> m_where;
    bool m_unreadable = false;
};

} // namespace topicscope
