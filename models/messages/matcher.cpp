#include "models/messages/matcher.h"

#include "models/base/bytes.h"
#include "models/cluster/windowed_key.h"
#include "models/formats/plain_formats.h"
#include "models/messages/text_search.h"
#include "models/messages/unescape.h"

#include <QRegularExpression>

#include <re2/re2.h>

#include <bit>

namespace topicscope {
namespace {

/// Binary data may hold the text in a form that the search does not see: compressed, or in another character set.
bool mayHideText(std::string_view bytes, Part part)
{
    // Such a key is a number or a UUID.
    const bool numeric = part == Part::Key && std::has_single_bit(bytes.size()) && bytes.size() <= 16;
    return !numeric && (bytes.find('\0') != std::string_view::npos || !isUtf8(bytes));
}

/// A key or a value, decoded at most once and only if it is asked for.
class SearchedField {
public:
    SearchedField(const RecordView& record, Part part, const Codec& codec, bool& unsearchable)
        : m_text(part == Part::Key ? record.key : record.value), m_record(record), m_part(part), m_codec(codec),
          m_unsearchable(unsearchable)
    {
    }

    /// Returns the decoded text, or the raw bytes if decoding fails.
    const Bytes& text()
    {
        if (m_text && !std::exchange(m_seen, true) && !m_codec.isLiteral(*m_text, m_record)) {
            decode();
        }
        return m_text;
    }

    /// Call for text that is not plain ASCII, and in which nothing was found.
    void noteIfBinary() { m_unsearchable |= text() && !m_isDecoded && mayHideText(*m_text, m_part); }

private:
    [[gnu::noinline]] void decode()
    {
        auto decoded = m_codec.decode(*m_text, m_record);
        m_unsearchable |= !decoded || decoded->partial;
        if (decoded) {
            m_text = m_decoded = std::move(decoded->text);
            m_isDecoded = true;
        }
    }

    Bytes m_text;
    const RecordView& m_record;
    Part m_part;
    const Codec& m_codec;
    bool& m_unsearchable;
    bool m_seen = false;
    bool m_isDecoded = false;
    std::string m_decoded;
};

/// The typed key may be spelled differently from the displayed key: hex without spaces, or JSON with spaces.
bool sameKey(const std::string& typed, const RecordView& record, SearchedField& key, const Codec& codec)
{
    const Bytes& bytes = record.key;
    if (!bytes || key.text() == typed) {
        return bytes.has_value();
    }
    const Format format = codec.choice().format;
    if (format >= Format::Hex && format <= Format::Uuid) {
        return encodePlain(format, typed, bytes) == *bytes;
    }
    if (codec.isLiteral(*bytes, record)) {
        return format == Format::Auto && !isPrintable(*bytes) && toHex(*bytes) == typed;
    }
    const Json wanted = Json::parse(typed).value_or(Json{Json::Kind::String, typed});
    if (wanted.compact() == *key.text()) {
        return true;
    }
    // A windowed key is also found without its window.
    const auto windowed = WindowedKey::split(*bytes);
    return windowed &&
           (windowed->key == typed || key.text()->starts_with(R"({"key":)" + wanted.compact() + R"(,"window_start":)"));
}

} // namespace

/// Uses RE2, whose running time is linear in the text for any expression.
class Matcher::Pattern {
public:
    Pattern(const QString& text, bool literal, bool ignoreCase) : m_text(text.toStdString())
    {
        // The record pane puts a space after each name, which compact JSON lacks.
        if (literal && text.contains("\": ")) {
            m_compact = std::make_unique<Pattern>(QString(text).replace(QRegularExpression("\": +"), "\":"), literal,
                                                  ignoreCase);
        }
        if (!literal || ignoreCase) {
            RE2::Options options(RE2::Quiet);
            options.set_literal(literal);
            options.set_case_sensitive(!ignoreCase);
            m_expression.emplace(m_text, options);
        }
    }

    [[nodiscard]] QString error() const { return m_expression ? toText(m_expression->error()) : QString(); }

    /// Called for each part of each record, so the common case stays free of calls.
    [[nodiscard, gnu::always_inline]] bool foundIn(const Bytes& text, SearchedField* field = nullptr) const
    {
        if (!text) {
            return false;
        }
        const Presence presence = presenceIn(*text);
        return presence == Presence::Found ||
               ((m_compact || presence == Presence::NotAsWritten) && foundOtherwise(*text, field));
    }

private:
    [[nodiscard, gnu::always_inline]] Presence presenceIn(std::string_view text) const
    {
        return m_expression ? presenceOfExpression(text) : findBytes(text, m_text);
    }

    [[nodiscard]] bool foundAsWritten(std::string_view text) const { return presenceIn(text) == Presence::Found; }

    [[nodiscard, gnu::noinline]] Presence presenceOfExpression(std::string_view text) const
    {
        if (RE2::PartialMatch({text.data(), text.size()}, *m_expression)) {
            return Presence::Found;
        }
        return isPlainAscii(text) ? Presence::Absent : Presence::NotAsWritten;
    }

    /// JSON writers may escape any character, and JSON inside a JSON string is escaped twice.
    [[nodiscard, gnu::noinline]] bool foundOtherwise(std::string_view text, SearchedField* field) const
    {
        constexpr int mostLayers = 4;
        std::string plainer;
        for (int layer = 0;; ++layer) {
            if ((layer > 0 && foundAsWritten(text)) || (m_compact && m_compact->foundAsWritten(text))) {
                return true;
            }
            if (layer == mostLayers || text.find('\\') == std::string_view::npos) {
                break;
            }
            text = plainer = unescaped(text);
        }
        if (field) {
            field->noteIfBinary();
        }
        return false;
    }

    std::string m_text;
    std::unique_ptr<const Pattern> m_compact;
    std::optional<RE2> m_expression;
};

Result<Matcher> Matcher::compile(const Query& query)
{
    if (std::max({query.text.size(), query.regex.size(), query.where.size()}) > limits::queryLength) {
        return invalid(QString("The search is longer than the limit of %1 characters.").arg(limits::queryLength));
    }
    Matcher matcher;
    matcher.m_unreadable = query.unreadable;
    matcher.m_keyBytes = query.keyBytes;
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
    bool unsearchable = false;
    SearchedField key(record, Part::Key, *codecs.key, unsearchable);
    SearchedField value(record, Part::Value, *codecs.value, unsearchable);
    const auto found = [&](const std::shared_ptr<const Pattern>& pattern) {
        return pattern->foundIn(value.text(), &value) || pattern->foundIn(key.text(), &key) ||
               std::ranges::any_of(record.headers, [&](const HeaderView& header) {
                   return pattern->foundIn(header.value) || pattern->foundIn(header.name);
               });
    };
    bool matches = (!m_keyBytes || record.key == *m_keyBytes) && (!m_header || hasHeader(record)) &&
                   (!m_key || sameKey(*m_key, record, key, *codecs.key)) && std::ranges::all_of(m_patterns, found);
    if (matches && m_where) {
        const auto met = record.value ? m_where->matches(*value.text()) : false;
        unsearchable |= !met;
        matches = met.value_or(false);
    }
    if (!m_unreadable) {
        return {matches, unsearchable && !matches};
    }
    if (m_patterns.empty() && !m_key && !m_header && !m_where) {
        key.noteIfBinary();
        value.noteIfBinary();
        return {unsearchable};
    }
    return {unsearchable && !matches};
}

QString Matcher::whyUnsearchable(const RecordView& record, const Codecs& codecs)
{
    for (const auto& [name, part, bytes, codec] : {std::tuple{"Value: ", Part::Value, record.value, codecs.value.get()},
                                                   {"Key: ", Part::Key, record.key, codecs.key.get()}}) {
        if (!bytes || (codec->isLiteral(*bytes, record) && !mayHideText(*bytes, part))) {
            continue;
        }
        const auto decoded = codec->decode(*bytes, record);
        if (!decoded) {
            return name + decoded.error().summary;
        }
        if (decoded->partial) {
            const QString named = codec->unusedSchemaId(*bytes, record);
            const QString binary =
                named.isEmpty() ? "It is neither UTF-8 text nor in a format that was recognised." : "It " + named;
            return name + (decoded->hex ? binary : decoded->warning);
        }
    }
    return "Value: It is not JSON.";
}

} // namespace topicscope
