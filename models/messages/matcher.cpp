#include "models/messages/matcher.h"

#include "models/base/bytes.h"
#include "models/formats/plain_formats.h"
#include "models/messages/text_search.h"

#include <QRegularExpression>

#include <re2/re2.h>

namespace topicscope {
namespace {

/// A key or a value, decoded at most once and only if it is asked for.
class SearchedField {
public:
    SearchedField(Bytes bytes, const Codec& codec, bool& blind) : m_text(bytes), m_codec(codec), m_blind(blind) {}

    /// Returns the decoded text, or the raw bytes if decoding fails.
    const Bytes& text()
    {
        if (m_text && !std::exchange(m_seen, true) && !m_codec.isLiteral(*m_text)) {
            decode();
        }
        return m_text;
    }

private:
    [[gnu::noinline]] void decode()
    {
        if (auto decoded = m_codec.decode(*m_text)) {
            m_text = m_decoded = std::move(decoded->text);
        } else {
            m_blind = true;
        }
    }

    Bytes m_text;
    const Codec& m_codec;
    bool& m_blind;
    bool m_seen = false;
    std::string m_decoded;
};

/// The typed key may be spelled differently from the displayed key: hex without spaces, or JSON with spaces.
bool sameKey(const std::string& typed, Bytes bytes, SearchedField& key, const Codec& codec)
{
    if (!bytes || key.text() == typed) {
        return bytes.has_value();
    }
    const Format format = codec.choice().format;
    if (format >= Format::Hex && !codec.choice().needsSchema()) {
        return encodePlain(format, typed, bytes) == *bytes;
    }
    if (codec.isLiteral(*bytes)) {
        return format == Format::Auto && !isPrintable(*bytes) && toHex(*bytes) == typed;
    }
    const Json wanted = Json::parse(typed).value_or(Json{Json::Kind::String, typed});
    return wanted.compact() == *key.text();
}

} // namespace

/// Uses RE2, whose running time is linear in the text for any expression.
class Matcher::Pattern {
public:
    Pattern(const QString& text, bool literal, bool ignoreCase)
        : m_text(text.toStdString()), m_mayBeEscaped(!literal || text.contains(QRegularExpression("[^A-Za-z0-9 ._:-]")))
    {
        if (!literal || ignoreCase) {
            RE2::Options options(RE2::Quiet);
            options.set_literal(literal);
            options.set_case_sensitive(!ignoreCase);
            m_expression.emplace(m_text, options);
        }
    }

    [[nodiscard]] QString error() const { return m_expression ? toText(m_expression->error()) : QString(); }

    /// Called for each part of each record, so the common case stays free of calls.
    [[nodiscard, gnu::always_inline]] bool foundIn(const Bytes& text) const
    {
        return text && (foundAsWritten(*text) || (m_mayBeEscaped && foundUnescaped(*text)));
    }

private:
    [[nodiscard, gnu::always_inline]] bool foundAsWritten(std::string_view text) const
    {
        return m_expression ? matchesExpression(text) : containsBytes(text, m_text);
    }

    [[nodiscard, gnu::noinline]] bool matchesExpression(std::string_view text) const
    {
        return RE2::PartialMatch(text, *m_expression);
    }

    /// Many JSON writers escape all non-ASCII characters, and some also escape HTML's special characters.
    [[nodiscard, gnu::noinline]] bool foundUnescaped(std::string_view text) const
    {
        if (text.find("\\u") == std::string_view::npos && text.find("\\/") == std::string_view::npos) {
            return false;
        }
        const auto json = Json::parse(text);
        return json && foundAsWritten(json->compact());
    }

    std::string m_text;
    bool m_mayBeEscaped;
    std::optional<RE2> m_expression;
};

Result<Matcher> Matcher::compile(const Query& query)
{
    if (std::max({query.text.size(), query.regex.size(), query.where.size()}) > limits::queryLength) {
        return invalid(QString("The search is longer than the limit of %1 characters.").arg(limits::queryLength));
    }
    Matcher matcher;
    for (const auto& [text, literal] : {std::pair{query.text, true}, {query.regex, false}}) {
        if (text.isEmpty()) {
            continue;
        }
        if (const QString error =
                matcher.m_patterns.emplace_back(std::make_shared<Pattern>(text, literal, query.ignoreCase))->error();
            !error.isEmpty()) {
            return fail(ErrorKind::InvalidInput, "The regular expression is not valid.", error,
                        "The syntax is RE2's, which has no lookaround and no backreferences.");
        }
    }
    if (query.key) {
        matcher.m_key = query.key->toStdString();
    }
    if (!query.header.isEmpty()) {
        matcher.m_header = {query.header.section('=', 0, 0).toStdString(),
                            query.header.contains('=') ? OwnedBytes(query.header.section('=', 1).toStdString())
                                                       : std::nullopt};
    }
    if (!query.where.isEmpty()) {
        auto filter = JsonFilter::parse(query.where);
        if (!filter) {
            return Failure(filter.error());
        }
        matcher.m_where = std::move(*filter);
    }
    return matcher;
}

bool Matcher::hasHeader(const RecordView& record) const
{
    return std::ranges::any_of(record.headers, [this](const HeaderView& header) {
        return header.name == m_header->name && (!m_header->value || header.value == *m_header->value);
    });
}

Matcher::Verdict Matcher::test(const RecordView& record, const Codecs& codecs) const
{
    bool blind = false;
    SearchedField key(record.key, *codecs.key, blind);
    SearchedField value(record.value, *codecs.value, blind);
    const auto found = [&](const std::shared_ptr<const Pattern>& pattern) {
        return pattern->foundIn(value.text()) || pattern->foundIn(key.text()) ||
               std::ranges::any_of(record.headers, [&](const HeaderView& header) {
                   return pattern->foundIn(header.value) || pattern->foundIn(header.name);
               });
    };
    bool matches = (!m_header || hasHeader(record)) && (!m_key || sameKey(*m_key, record.key, key, *codecs.key)) &&
                   std::ranges::all_of(m_patterns, found);
    if (matches && m_where) {
        const auto met = record.value ? m_where->matches(*value.text()) : false;
        blind |= !met;
        matches = met.value_or(false);
    }
    return {matches, blind && !matches};
}

} // namespace topicscope
