#include "models/formats/plain_formats.h"

#include "models/base/bytes.h"
#include "models/formats/binary_json.h"
#include "models/formats/connect_json.h"
#include "models/formats/framing.h"
#include "models/formats/json.h"
#include "models/formats/protobuf_wire.h"

#include <QRegularExpression>
#include <QUuid>
#include <QtEndian>

#include <charconv>

namespace topicscope {
namespace {

constexpr size_t uuidTextLength = 36;

template <class Integer>
Result<std::string> integerText(std::string_view bytes)
{
    if (bytes.size() != sizeof(Integer)) {
        return invalid(
            QString("An Int%1 has %2 bytes, not %3.").arg(8 * sizeof(Integer)).arg(sizeof(Integer)).arg(bytes.size()));
    }
    return std::to_string(qFromBigEndian<Integer>(bytes.begin()));
}

template <class Integer>
Result<std::string> integerBytes(std::string_view text)
{
    const QByteArray digits = borrowed(text).trimmed();
    Integer number = 0;
    if (const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
        error != std::errc() || end != digits.end()) {
        return invalid(QString("An Int%1 is a whole number from %2 to %3.")
                           .arg(8 * sizeof(Integer))
                           .arg(std::numeric_limits<Integer>::min())
                           .arg(std::numeric_limits<Integer>::max()));
    }
    std::string bytes(sizeof number, '\0');
    qToBigEndian(number, bytes.data());
    return bytes;
}

bool isUuidText(std::string_view text)
{
    static const QRegularExpression form(R"(\A[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\z)");
    return text.size() == uuidTextLength && form.match(toText(text)).hasMatch();
}

Result<std::string> plainText(Format format, std::string_view bytes)
{
    switch (format) {
    case Format::Json:
        return Json::parseLossily(bytes).map([&](const Json&) { return std::string(bytes); });
    case Format::Hex:
        return toHex(bytes);
    case Format::Base64:
        return toBase64(bytes);
    case Format::Int16:
        return integerText<std::int16_t>(bytes);
    case Format::Int32:
        return integerText<std::int32_t>(bytes);
    case Format::Int64:
        return integerText<std::int64_t>(bytes);
    case Format::Uuid:
        if (bytes.size() == 16) {
            return QUuid::fromRfc4122(bytes).toString(QUuid::WithoutBraces).toStdString();
        }
        // Kafka's own UUIDSerializer writes the text.
        return isUuidText(bytes) ? Result<std::string>(bytes) : invalid("A UUID has 16 bytes, or 36 characters.");
    default:
        return isUtf8(bytes) ? Result<std::string>(bytes) : invalid("The bytes are not UTF-8 text.");
    }
}

} // namespace

Result<Decoded> decodePlain(Format format, std::string_view bytes)
{
    if (format == Format::Auto && !isPrintable(bytes)) {
        return Decoded{.text = toHex(bytes), .remark = "not text, so shown as hex", .partial = true, .hex = true};
    }
    switch (format) {
    case Format::MessagePack:
        return decodeMessagePack(bytes);
    case Format::Cbor:
        return decodeCbor(bytes);
    case Format::ConnectJson:
        return decodeConnectJson(bytes);
    case Format::RawProtobuf: {
        const auto fields = protobuf::readFields(bytes.substr(protobufPrefixOf(bytes).size()));
        size_t valuesLeft = limits::decodedValues;
        return fields
                   ? Result<Decoded>({protobuf::rawJson(*fields, valuesLeft).compact(), "Protobuf, by field numbers"})
                   : invalid("The bytes are not a Protobuf message.");
    }
    default:
        break;
    }
    return plainText(format, bytes).map([](std::string text) { return Decoded{std::move(text)}; });
}

Result<std::string> encodePlain(Format format, std::string_view text, Bytes original)
{
    switch (format) {
    case Format::Json:
        return plainText(format, text);
    case Format::MessagePack:
        return Json::parse(text).and_then(encodeMessagePack);
    case Format::Cbor:
        return Json::parse(text).and_then(encodeCbor);
    case Format::RawProtobuf:
        return Json::parse(text).and_then(protobuf::rawBytes).map([&](const std::string& bytes) {
            return std::string(protobufPrefixOf(original.value_or(""))) + bytes;
        });
    case Format::ConnectJson:
        return encodeConnectJson(text, original);
    case Format::Hex:
        return fromHex(text);
    case Format::Base64:
        return fromBase64(text);
    case Format::Int16:
        return integerBytes<std::int16_t>(text);
    case Format::Int32:
        return integerBytes<std::int32_t>(text);
    case Format::Int64:
        return integerBytes<std::int64_t>(text);
    case Format::Uuid:
        if (!isUuidText(text)) {
            return invalid("A UUID has the form 123e4567-e89b-12d3-a456-426614174000.");
        }
        return original && isUuidText(*original) ? std::string(text)
                                                 : QUuid::fromString(toText(text)).toRfc4122().toStdString();
    default:
        return std::string(text);
    }
}

} // namespace topicscope
