#include "models/formats/masks.h"

#include <QMessageAuthenticationCode>
#include <QRegularExpression>
#include <QUuid>

namespace topicscope {
namespace {

std::string maskCodeOf(std::string_view text, Masks::Code code)
{
    // Without a secret, a short value could be found by trying all of them.
    static const QByteArray secret = QUuid::createUuid().toRfc4122();
    const QByteArray digest = QMessageAuthenticationCode::hash(borrowed(text), secret, QCryptographicHash::Sha256);
    return std::string(maskMark) + digest.left(code == Masks::Code::Short ? 3 : 8).toHex().toStdString();
}

/// Two rules may name one field, and its code must not be masked again.
bool isMaskCode(const std::string& text)
{
    static const QRegularExpression form(
        QRegularExpression::anchoredPattern(toText(maskMark) + "[0-9a-f]{6}([0-9a-f]{10})?"));
    return text.starts_with(maskMark) && toText(text).contains(form);
}

/// Whether a text looks as if it had JSON of its own in it.
bool embedsJson(std::string_view text)
{
    static const QRegularExpression nameAndColon(R"(["']\s*+:)");
    return text.find(':') != std::string_view::npos && toText(text).contains(nameAndColon);
}

/// Null stays, since it gives nothing away. Returns whether the value changed.
bool maskValue(Json& json, Masks::Code code)
{
    if (json.kind == Json::Kind::Null || isMaskCode(json.text)) {
        return false;
    }
    json = {Json::Kind::String, maskCodeOf(json.kind < Json::Kind::Array ? json.text : json.compact(), code),
            json.name};
    return true;
}

bool maskAlong(Json& json, std::span<const JsonPath::value_type> path, Masks::Code code)
{
    if (path.empty()) {
        return maskValue(json, code);
    }
    const auto* name = std::get_if<std::string>(&path.front());
    const auto* index = std::get_if<int>(&path.front());
    bool changed = false;
    int position = 0;
    for (Json& item : json.items) {
        if (name ? item.name == *name : *index == anyJsonItem || *index == position++) {
            changed |= maskAlong(item, path.subspan(1), code);
        }
    }
    return changed;
}

} // namespace

Result<Masks> Masks::parse(const QStringList& rules)
{
    Masks masks;
    for (const QString& typed : rules) {
        const QString rule = typed.trimmed();
        if (rule.isEmpty() || masks.m_rules.contains(rule)) {
            continue;
        }
        if (masks.m_rules.size() == limits::masks) {
            return invalid(QString("At most %1 fields can be masked.").arg(limits::masks));
        }
        masks.m_rules.append(rule);
        if (rule.compare("key", Qt::CaseInsensitive) == 0) {
            masks.m_wholeKey = true;
        } else if (rule.startsWith(headerPathPrefix, Qt::CaseInsensitive)) {
            masks.m_headers.append(rule.section(':', 1).trimmed());
        } else if (rule.startsWith('$')) {
            QString rest = rule.mid(1);
            const JsonPath& path = masks.m_paths.emplace_back(takeJsonSteps(rest));
            if (!rest.isEmpty()) {
                return invalid(QString("'%1' is not a field's path.").arg(rule.left(80)),
                               R"(Write it like $.customer.email, $.items[*].iban or $["card number"].)");
            }
            masks.m_pathEnds.append(toText(lastMemberOf(path)));
        } else {
            masks.m_names.append(rule);
        }
    }
    return masks;
}

bool Masks::isNamed(std::string_view name) const
{
    return !m_names.isEmpty() && m_names.contains(toText(name), Qt::CaseInsensitive);
}

bool Masks::mentionsMasked(std::string_view text, bool withPaths) const
{
    const QString whole = toText(text);
    const auto mentioned = [&](const QString& name) { return whole.contains(name, Qt::CaseInsensitive); };
    return std::ranges::any_of(m_names, mentioned) || (withPaths && std::ranges::any_of(m_pathEnds, mentioned));
}

bool Masks::areNamedIn(const QString& text) const
{
    return std::ranges::any_of(
        m_names + m_pathEnds + m_headers + QStringList(m_wholeKey ? 1 : 0, "key"), [&](const QString& name) {
            return text.contains(QRegularExpression(R"((?<!\w))" + QRegularExpression::escape(name) + R"((?!\w))",
                                                    QRegularExpression::CaseInsensitiveOption));
        });
}

bool Masks::hidesRawKey(std::string_view key) const
{
    return m_wholeKey || (!m_names.isEmpty() && (!isPrintable(key) || mentionsMasked(key, false)));
}

bool Masks::maskNamed(Json& json, Code code, bool withPaths) const
{
    if (json.kind == Json::Kind::String && embedsJson(json.text) && mentionsMasked(json.text, withPaths)) {
        return maskValue(json, code);
    }
    bool changed = false;
    for (Json& item : json.items) {
        changed |= json.kind == Json::Kind::Object && isNamed(item.name) ? maskValue(item, code)
                                                                         : maskNamed(item, code, withPaths);
    }
    return changed;
}

OwnedBytes Masks::replacement(Part part, const RecordView& record, const Codec& codec, Code code) const
{
    const bool isValue = part == Part::Value;
    const Bytes& bytes = isValue ? record.value : record.key;
    const bool whole = !isValue && m_wholeKey;
    if (!bytes || (!whole && m_names.isEmpty() && (!isValue || m_paths.empty()))) {
        return std::nullopt;
    }
    const auto decoded = codec.decode(*bytes, record);
    const bool readable = decoded && !decoded->hex;
    const Format format = codec.choice().format;
    if (whole || !readable || format == Format::Hex || format == Format::Base64 || format == Format::RawProtobuf) {
        return maskCodeOf(readable ? decoded->text : *bytes, code);
    }
    auto json = Json::parseLossily(decoded->text);
    if (!json) {
        return mentionsMasked(decoded->text, isValue) ? OwnedBytes(maskCodeOf(decoded->text, code)) : std::nullopt;
    }
    bool changed = maskNamed(*json, code, isValue);
    for (const JsonPath& path : isValue ? std::span(m_paths) : std::span<const JsonPath>()) {
        changed |= maskAlong(*json, path, code);
    }
    return changed ? OwnedBytes(json->compact()) : std::nullopt;
}

OwnedBytes Masks::replacement(const HeaderView& header, Code code) const
{
    if (empty() || !header.value) {
        return std::nullopt;
    }
    const bool hidden = isNamed(header.name) || m_headers.contains(toText(header.name), Qt::CaseInsensitive) ||
                        (embedsJson(*header.value) && mentionsMasked(*header.value, true));
    return hidden ? OwnedBytes(maskCodeOf(*header.value, code)) : std::nullopt;
}

Masks::Shown Masks::apply(const std::shared_ptr<const Record>& record, const Codecs& codecs) const
{
    Shown shown{record, codecs};
    if (empty()) {
        return shown;
    }
    std::shared_ptr<Record> copy;
    const auto edited = [&]() -> Record& {
        if (!copy) {
            shown.record = copy = std::make_shared<Record>(*record);
        }
        return *copy;
    };
    static const auto asText = std::make_shared<const Codec>(Format::Text);
    std::vector<HeaderView> headers;
    const RecordView view = record->view(headers);
    if (auto key = replacement(Part::Key, view, *codecs.key)) {
        edited().key = std::move(key);
        shown.codecs.key = asText;
    }
    if (auto value = replacement(Part::Value, view, *codecs.value)) {
        edited().value = std::move(value);
        shown.codecs.value = asText;
    }
    for (size_t i = 0; i < headers.size(); ++i) {
        if (auto value = replacement(headers[i])) {
            edited().headers[i].value = std::move(value);
        }
    }
    return shown;
}

} // namespace topicscope
