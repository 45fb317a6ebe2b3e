#include "models/messages/record_json.h"

#include "models/base/bytes.h"
#include "models/formats/json.h"
#include "models/formats/numbers.h"
#include "models/messages/foreign_json.h"
#include "models/messages/scan_request.h"

namespace topicscope {
namespace {

constexpr int version = 1;

/// Writes `"name":text`, `"name":null` or `"name_base64":text`.
void appendBytes(std::string& out, std::string_view name, Bytes bytes)
{
    out.append("\"").append(name);
    if (!bytes) {
        out += "\":null";
    } else if (isUtf8(*bytes)) {
        appendQuoted(out += "\":", *bytes);
    } else {
        out.append("_base64\":\"").append(toBase64(*bytes)).append("\"");
    }
}

/// A JSON object whose members are removed as they are read, in any letter case, so that unread members are noticed.
class Members {
public:
    explicit Members(const Json& object)
    {
        m_left.reserve(object.items.size());
        for (const Json& item : object.items) {
            m_left.push_back(&item);
        }
    }

    const Json* take(std::string_view name)
    {
        const auto found = std::ranges::find_if(m_left, [&](const Json* item) {
            return borrowed(item->name).compare(borrowed(name), Qt::CaseInsensitive) == 0;
        });
        const Json* item = found == m_left.end() ? nullptr : *found;
        std::erase(m_left, item);
        return item;
    }

    /// A member that is neither a string nor null is returned as JSON text.
    Result<OwnedBytes> takeBytes(const std::string& name, bool required)
    {
        const Json* plain = take(name);
        const Json* coded = take(name + "_base64");
        if (plain && coded) {
            return invalid(QString(R"("%1" and "%1_base64" are both given.)").arg(toText(name)));
        }
        if (!plain && !coded && required) {
            return invalid(QString(R"("%1" is missing.)").arg(toText(name)),
                           "To send each line as a value just as it is, choose the format lines.");
        }
        if (const Json* given = plain ? plain : coded; !given || given->kind == Json::Kind::Null) {
            return std::nullopt;
        }
        if (plain) {
            return plain->kind == Json::Kind::String ? plain->text : plain->compact();
        }
        if (const auto bytes = fromBase64(coded->text); bytes && coded->kind == Json::Kind::String) {
            return *bytes;
        }
        return invalid(QString(R"("%1_base64" is not Base64.)").arg(toText(name)));
    }

    [[nodiscard]] Result<> finish() const
    {
        if (m_left.empty()) {
            return {};
        }
        return invalid(QString(R"(The field "%1" is unknown or repeated.)").arg(toText(m_left.front()->name).left(60)),
                       "A record has key, value, headers, timestamp and partition.");
    }

private:
    std::vector<const Json*> m_left;
};

/// Accepts a list of {name, value}, or an object.
Result<std::vector<Header>> headersOf(const Json& json)
{
    const auto malformed = invalid(R"(The headers must be a list such as [{"name": "a", "value": "1"}].)");
    if (json.kind != Json::Kind::Null && json.kind < Json::Kind::Array) {
        return malformed;
    }
    std::vector<Header> headers;
    for (const Json& item : json.items) {
        Json entry = item;
        if (json.kind == Json::Kind::Object) {
            entry.name = "value";
            entry = {.kind = Json::Kind::Object, .items = {{Json::Kind::String, item.name, "name"}, entry}};
        }
        Members members(entry);
        const auto name = members.takeBytes("name", true);
        const auto value = members.takeBytes("value", true);
        if (!name || !*name || !value || !members.finish()) {
            return malformed;
        }
        headers.push_back({**name, *value});
    }
    return headers;
}

} // namespace

std::optional<std::string> decodedText(Bytes bytes, const RecordView& record, const Codec& codec)
{
    auto decoded = bytes && !codec.isLiteral(*bytes, record) ? codec.decode(*bytes, record) : cancelled();
    return decoded ? std::optional(std::move(decoded->text)) : std::nullopt;
}

void appendHeadersJson(std::string& out, std::span<const HeaderView> headers)
{
    out += '[';
    for (const HeaderView& header : headers) {
        appendBytes(out += &header == headers.data() ? "{" : ",{", "name", header.name);
        appendBytes(out += ',', "value", header.value);
        out += '}';
    }
    out += ']';
}

void appendJsonLine(std::string& out, const QString& topic, const RecordView& record, const Codecs& codecs)
{
    appendQuoted(out += R"({"version":)" + std::to_string(version) + R"(,"topic":)", topic.toStdString());
    out += R"(,"partition":)" + std::to_string(record.partition) + R"(,"offset":)" + std::to_string(record.offset);
    out += R"(,"timestamp":)" + (record.timestamp < 0 ? "null" : std::to_string(record.timestamp));
    if (record.id.valid()) {
        out += R"(,"message_id":")" + record.id.text().toStdString() + '"';
    }
    if (record.eventTime >= 0) {
        out += R"(,"event_time":)" + std::to_string(record.eventTime);
    }
    appendBytes(out += ',', "key", record.key);
    appendBytes(out += ',', "value", record.value);
    appendHeadersJson(out += R"(,"headers":)", record.headers);
    if (const auto text = decodedText(record.key, record, *codecs.key)) {
        appendBytes(out += ',', "key_decoded", *text);
    }
    if (const auto text = decodedText(record.value, record, *codecs.value)) {
        appendBytes(out += ',', "value_decoded", *text);
    }
    out += "}\n";
}

Result<std::vector<Header>> parseHeadersJson(std::string_view json)
{
    return Json::parse(json).and_then(headersOf);
}

std::string jsonLineOf(const Draft& draft)
{
    std::string line = R"({"version":)" + std::to_string(version);
    if (draft.partition) {
        line += R"(,"partition":)" + std::to_string(*draft.partition);
    }
    if (draft.timestamp) {
        line += R"(,"timestamp":)" + (*draft.timestamp < 0 ? "null" : std::to_string(*draft.timestamp));
    }
    if (draft.eventTime >= 0) {
        line += R"(,"event_time":)" + std::to_string(draft.eventTime);
    }
    appendBytes(line += ',', "key", draft.key);
    appendBytes(line += ',', "value", draft.value);
    appendHeadersJson(line += R"(,"headers":)", viewsOf(draft.headers));
    return line + "}\n";
}

Result<Draft> parseJsonLine(std::string_view line, QStringList& notes)
{
    auto json = Json::parse(line);
    if (!json && !isUtf8(line)) {
        return invalid("It is not UTF-8 text.",
                       line.starts_with(R"({"topic":)")
                           ? "kcat's -J prints binary data unescaped. Export the records with consume --json."
                           : "Save the file as UTF-8.");
    }
    if (!json || json->kind != Json::Kind::Object) {
        return invalid(json || line.starts_with('[') ? "That is not a JSON object, such as {\"value\": \"text\"}."
                                                     : json.error().summary,
                       "JSON Lines has one whole record on each line.");
    }
    json = inOwnLayout(std::move(*json), notes);
    if (!json) {
        return Failure(json.error());
    }
    Members members(*json);
    if (const Json* given = members.take("version"); given && borrowed(given->text).toInt() > version) {
        return invalid("The record comes from a newer Topicscope.", "Upgrade Topicscope to import it.");
    }
    const QString decodedNote = "key_decoded and value_decoded are only for reading, so an edit to them is not sent.";
    if ((json->find("key_decoded") || json->find("value_decoded")) && !notes.contains(decodedNote)) {
        notes.append(decodedNote);
    }
    for (const char* ignored : {"topic", "message_id", "key_decoded", "value_decoded"}) {
        members.take(ignored);
    }
    const Json* offset = members.take("offset");
    const Json* partition = members.take("partition");
    const Json* time = members.take("timestamp");
    const Json* headerList = members.take("headers");
    auto key = members.takeBytes("key", false);
    auto value = members.takeBytes("value", true);
    auto headers = headersOf(headerList ? *headerList : Json());
    const auto timeOf = [](const Json* given) {
        return !given || given->text == "null" || given->text == "-1" ? noTimestamp
                                                                      : parseTime(toText(given->text), Qt::UTC);
    };
    const auto timestamp = timeOf(time);
    const auto eventTime = timeOf(members.take("event_time"));
    if (const auto error = firstError(value, key, headers, timestamp, eventTime, members.finish())) {
        return Failure(*error);
    }
    Draft draft{
        std::move(*key), std::move(*value), std::move(*headers), time ? std::optional(*timestamp) : std::nullopt, {},
        *eventTime};
    draft.formerOffset = offset ? exactInteger<std::int64_t>(offset->text) : std::nullopt;
    if (partition && partition->kind != Json::Kind::Null) {
        bool isNumber = false;
        draft.partition = borrowed(partition->text).toInt(&isNumber);
        if (!isNumber) {
            return invalid(R"("partition" is not a whole number.)");
        }
    }
    return draft;
}

} // namespace topicscope
