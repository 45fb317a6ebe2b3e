#pragma once

#include "models/messages/matcher.h"

namespace re2 {
class RE2;
} // namespace re2

namespace topicscope {

/// A stretch of a text, in its UTF-16 units.
struct TextSpan {
    int start = 0;
    int length = 0;

    bool operator==(const TextSpan&) const = default;
};

/// Finds what a search looked for in the text that a record is shown as, so that it can be highlighted.
class MatchMarks {
public:
    MatchMarks() = default;
    explicit MatchMarks(const Query& query);

    /// At most a thousand.
    [[nodiscard]] QList<TextSpan> in(const QString& text) const;
    [[nodiscard]] bool ofFieldSearch() const { return !m_members.empty(); }
    /// Whether a field search tests a member of this name.
    [[nodiscard]] bool testsMember(std::string_view name) const;

private:
    std::shared_ptr<const re2::RE2> m_expression;
    std::vector<std::string> m_members;
};

} // namespace topicscope
