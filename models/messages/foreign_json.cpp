#include "models/messages/foreign_json.h"

#include "models/base/bytes.h"

#include <algorithm>

namespace topicscope {
namespace {

void noteOnce(QStringList& notes, const QString& note)
{
    if (!notes.contains(note)) {
        notes.append(note);
    }
}

Json* memberOf(Json& object, std::string_view name)
{
    return const_cast<Json*>(object.find(name));
}

void renameMember(Json& object, std::string_view from, const char* to)
{
    if (Json* member = memberOf(object, from)) {
        member->name = to;
    }
}

Result<Json> fromKcat(Json record, QStringList& notes)
{
    if (record.find("key_error") || record.find("payload_error")) {
        return invalid("kcat could not decode this record, and left its bytes out.", "Export it again without -s.");
    }
    if (record.find("key_schema_id") || record.find("value_schema_id")) {
        noteOnce(notes,
                 "kcat decoded these records from Avro. They are sent as JSON, unless a format encodes them again.");
    }
    std::erase_if(record.items, [](const Json& member) {
        return member.name == "tstype" || member.name == "broker" || member.name.ends_with("_schema_id");
    });
    renameMember(record, "ts", "timestamp");
    renameMember(record, "payload", "value");
    // Names and values alternate.
    if (Json* headers = memberOf(record, "headers");
        headers && headers->kind == Json::Kind::Array && headers->items.size() % 2 == 0) {
        const std::vector<Json> flat = std::exchange(headers->items, {});
        for (size_t index = 0; index < flat.size(); index += 2) {
            headers->items.push_back(Json::object({{"name", flat[index]}, {"value", flat[index + 1]}}));
        }
    }
    return record;
}

/// kaf and rpk print bytes as Go prints strings.
Json fromGoTool(Json record, const QString& tool, QStringList& notes)
{
    if (record.compact().find("\xEF\xBF\xBD") != std::string::npos) {
        noteOnce(notes, tool + " may have printed bytes that are not text as U+FFFD, which is sent in their place.");
    }
    Json* headers = memberOf(record, "headers");
    for (Json& header : headers ? headers->items : std::span<Json>()) {
        renameMember(header, "key", "name");
        // kaf's other layout capitalises the names, and holds Base64.
        renameMember(header, "Key", "name_base64");
        renameMember(header, "Value", "value_base64");
    }
    return record;
}

Json fromKaf(Json record, QStringList& notes)
{
    renameMember(record, "payload", "value");
    for (const char* part : {"key", "value"}) {
        Json* member = memberOf(record, part);
        if (member && member->kind == Json::Kind::Null) {
            // kaf embeds JSON, so this was the text null.
            member->kind = Json::Kind::String;
        } else if (member && member->kind == Json::Kind::String && member->text.empty() && member->name == "key") {
            *member = {.name = part};
        } else if (member && member->kind == Json::Kind::String && member->text.empty()) {
            noteOnce(notes, "kaf prints a tombstone as an empty value, and it is sent as an empty value.");
        }
    }
    return fromGoTool(std::move(record), "kaf", notes);
}

Json fromRpk(Json record, QStringList& notes)
{
    if (!record.find("value")) {
        record.add("value", {});
        noteOnce(
            notes,
            "A record without a value is sent as a tombstone. Older versions of rpk leave out an empty value too.");
    }
    return fromGoTool(std::move(record), "rpk", notes);
}

} // namespace

Result<Json> inOwnLayout(Json record, QStringList& notes)
{
    const auto has = [&](const char* name) { return record.find(name) != nullptr; };
    if (has("version") || has("value_base64") || !has("partition") || !has("offset")) {
        return record;
    }
    if (has("payload") && !has("value")) {
        return has("timestamp") ? fromKaf(std::move(record), notes) : fromKcat(std::move(record), notes);
    }
    const auto headers = record.itemsOf("headers");
    const bool ownHeaders = std::ranges::any_of(headers, [](const Json& header) { return !header.find("key"); });
    const bool misspeltValue = std::ranges::any_of(record.items, [](const Json& member) {
        return member.name != "value" && borrowed(member.name).toLower().startsWith("value");
    });
    return has("topic") && has("timestamp") && !ownHeaders && !misspeltValue ? fromRpk(std::move(record), notes)
                                                                             : record;
}

} // namespace topicscope
