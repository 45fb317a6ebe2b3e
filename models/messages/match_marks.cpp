#include "models/messages/match_marks.h"

#include <re2/re2.h>

namespace topicscope {

MatchMarks::MatchMarks(const Query& query)
{
    const auto literal = [](const QString& text) { return RE2::QuoteMeta(text.toStdString()); };
    std::vector<std::string> choices{literal(query.text), query.regex.toStdString(), literal(query.key.value_or("")),
                                     literal(query.header.section('=', 1))};
    if (const auto filter = JsonFilter::parse(query.where)) {
        m_members = filter->testedMembers();
    }
    for (const std::string& member : m_members) {
        choices.push_back('"' + RE2::QuoteMeta(member) + R"(":\s*(?:"(?:[^"\\]|\\.)*"|[\w.+-]*))");
    }
    std::erase(choices, "");
    std::string pattern;
    for (const std::string& choice : choices) {
        pattern.append(pattern.empty() ? "(?:" : "|(?:").append(choice).append(")");
    }
    RE2::Options options(RE2::Quiet);
    options.set_case_sensitive(!query.ignoreCase || (query.text.isEmpty() && query.regex.isEmpty()));
    m_expression = pattern.empty() ? nullptr : std::make_shared<const RE2>(pattern, options);
}

QList<TextSpan> MatchMarks::in(const QString& text) const
{
    constexpr qsizetype mostSpans = 1000;
    QList<TextSpan> spans;
    const std::string bytes = m_expression ? text.toStdString() : "";
    size_t passedBytes = 0;
    qsizetype passedUnits = 0;
    re2::StringPiece found;
    for (size_t from = 0; from < bytes.size() && spans.size() < mostSpans &&
                          m_expression->Match(bytes, from, bytes.size(), RE2::UNANCHORED, &found, 1);) {
        const size_t start = found.data() - bytes.data();
        from = start + std::max<size_t>(found.size(), 1);
        if (!found.empty()) {
            passedUnits += toText(std::string_view(bytes).substr(passedBytes, start - passedBytes)).size();
            passedBytes = start;
            spans.append(
                {static_cast<int>(passedUnits), static_cast<int>(toText({found.data(), found.size()}).size())});
        }
    }
    return spans;
}

bool MatchMarks::testsMember(std::string_view name) const
{
    return std::ranges::find(m_members, name) != m_members.end();
}

} // namespace topicscope
