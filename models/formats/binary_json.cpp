#include "models/formats/binary_json.h"

#include "models/formats/marks.h"
#include "models/formats/numbers.h"

#include <bit>

namespace topicscope {

Result<Decoded> BinaryJsonReader::run(const QString& formatName)
{
    try {
        m_decoded.text = value(0).compact();
    } catch (const ByteCursor::Malformed&) {
        return invalid(QString("The bytes are not %1, or are beyond the limits of nesting and size.").arg(formatName));
    }
    if (!m_input.rest().empty()) {
        return invalid(
            QString("The bytes are not one %1 value: %2 are left over.").arg(formatName).arg(m_input.rest().size()));
    }
    m_decoded.remark = formatName;
    return std::move(m_decoded);
}

Json BinaryJsonReader::value(int depth)
{
    if (depth > limits::nesting || ++m_values > limits::decodedValues) {
        throw ByteCursor::Malformed();
    }
    return readValue(depth);
}

Json BinaryJsonReader::text(std::string_view bytes)
{
    if (isUtf8(bytes)) {
        return Json::string(bytes);
    }
    m_decoded.partial = true;
    m_decoded.warn("A string is not UTF-8.");
    return mark("$text", Json::string(toBase64(bytes)));
}

Json BinaryJsonReader::real(double number)
{
    Json json = realJson(number);
    if (json.kind == Json::Kind::String) {
        return mark("$float", json);
    }
    json.text += json.text.find_first_of(".e") == std::string::npos ? ".0" : "";
    return json;
}

Json BinaryJsonReader::mapOf(std::vector<Json> keysAndValues)
{
    static const QStringList markNames{"$bytes", "$text", "$float", "$map", "$ext", "$tag", "$simple"};
    bool plain = keysAndValues.size() != 2 || !markNames.contains(toText(keysAndValues.front().text));
    for (size_t key = 0; key < keysAndValues.size(); key += 2) {
        plain &= keysAndValues[key].kind == Json::Kind::String;
    }
    Json map = plain ? Json::object({}) : Json::array();
    for (size_t key = 0; key + 1 < keysAndValues.size(); key += 2) {
        if (plain) {
            map.add(keysAndValues[key].text, std::move(keysAndValues[key + 1]));
        } else {
            std::move(&keysAndValues[key], &keysAndValues[key] + 2,
                      std::back_inserter(map.items.emplace_back(Json::array()).items));
        }
    }
    return plain ? std::move(map) : mark("$map", std::move(map));
}

Result<std::string> BinaryJsonWriter::run(const Json& json, const QString& formatName)
{
    try {
        write(json);
    } catch (const Unwritable&) {
        return invalid(QString("%1 cannot hold %2 unchanged.").arg(formatName, toText(m_current->compact()).left(60)));
    }
    return std::move(m_output);
}

void BinaryJsonWriter::writeSized(Sized kind, std::string_view content)
{
    writeHead(kind, content.size());
    m_output += content;
}

void BinaryJsonWriter::writeReal(std::string_view text)
{
    const auto number = exactReal<double>(text);
    m_output += realHead();
    appendBigEndian(m_output, std::bit_cast<std::uint64_t>(number ? *number : throw Unwritable()), sizeof(double));
}

void BinaryJsonWriter::write(const Json& json)
{
    m_current = &json;
    if (writeSpecial(json)) {
        return;
    }
    const Json* pairs = markContent(json, "$map");
    const Json* oddText = markContent(json, "$text");
    if (const Json* oddReal = markContent(json, "$float")) {
        writeReal(oddReal->text);
    } else if (const OwnedBytes bytes = markedBytes(oddText ? mark("$bytes", *oddText) : json)) {
        writeSized(oddText ? Sized::Text : Sized::Bytes, *bytes);
    } else if (json.kind == Json::Kind::String) {
        writeSized(Sized::Text, json.text);
    } else if (json.kind == Json::Kind::Number && json.text.find_first_of(".eE") != std::string::npos) {
        writeReal(json.text);
    } else if (json.kind == Json::Kind::Number) {
        const auto number = wideInteger(json.text);
        writeInteger(number ? *number : throw Unwritable());
    } else if (pairs) {
        writeHead(Sized::Map, pairs->items.size());
        for (const Json& pair : pairs->items) {
            write(pair.items.size() == 2 ? pair.items[0] : throw Unwritable());
            write(pair.items[1]);
        }
    } else {
        writeHead(json.kind == Json::Kind::Object ? Sized::Map : Sized::Array, json.items.size());
        for (const Json& item : json.items) {
            if (json.kind == Json::Kind::Object) {
                writeSized(Sized::Text, item.name);
            }
            write(item);
        }
    }
}

} // namespace topicscope
