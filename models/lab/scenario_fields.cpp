#include "models/lab/scenario_fields.h"

namespace topicscope {
namespace {

/// Stands for one more copy of the record before it.
const QString repeatMark = "again";

QJsonValue base64OrNull(const OwnedBytes& bytes)
{
    return bytes ? QJsonValue(toText(toBase64(*bytes))) : QJsonValue();
}

bool readBase64(const QJsonValue& json, OwnedBytes& bytes)
{
    const auto decoded = fromBase64(json.toString().toStdString());
    bytes = json.isString() && decoded ? OwnedBytes(*decoded) : std::nullopt;
    return bytes || json.isNull() || json.isUndefined();
}

} // namespace

QJsonValue contentsJson(const Contents& contents)
{
    QJsonArray list;
    const RecordContent* previous = nullptr;
    for (const SharedContent& content : contents) {
        if (std::exchange(previous, content.get()) == content.get()) {
            list.append(repeatMark);
            continue;
        }
        QJsonArray headers;
        for (const Header& header : content->headers) {
            headers.append(QJsonArray{base64OrNull(header.name), base64OrNull(header.value)});
        }
        list.append(QJsonObject{{"value", base64OrNull(content->value)},
                                {"headers", headers},
                                {"decoded", base64OrNull(content->decoded)}});
    }
    return list;
}

std::shared_ptr<const Contents> contentsFromJson(const QJsonValue& json)
{
    Contents contents;
    bool valid = json.isArray();
    for (const QJsonValue entry : json.toArray()) {
        if (entry == repeatMark && !contents.empty()) {
            contents.push_back(contents.back());
            continue;
        }
        RecordContent content;
        valid = valid && entry.isObject() && readBase64(entry["value"], content.value) &&
                readBase64(entry["decoded"], content.decoded);
        for (const QJsonValue pair : entry["headers"].toArray()) {
            OwnedBytes name;
            OwnedBytes value;
            valid = valid && readBase64(pair[0], name) && name && readBase64(pair[1], value);
            content.headers.push_back({name.value_or(""), value});
        }
        contents.push_back(std::make_shared<const RecordContent>(std::move(content)));
    }
    return valid ? std::make_shared<const Contents>(std::move(contents)) : nullptr;
}

} // namespace topicscope
