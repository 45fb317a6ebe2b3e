#include "models/formats/marks.h"
#include "models/formats/numbers.h"
#include "models/formats/protobuf.h"
#include "models/formats/schema.h"

#include <google/protobuf/wire_format_lite.h>

#include <bit>
#include <map>
#include <ranges>
#include <set>

namespace topicscope::protobuf {
namespace {

using google::protobuf::internal::WireFormatLite;
using Occurrences = std::vector<WireField>;

/// Thrown inside the decoder, which recurses.
struct TooLarge {};

/// Each nested Any and each merged message is a copy of its bytes.
constexpr size_t mostCopiedBytes = 256 << 20;

/// Splits a packed field into its values. Nullopt if the field is not what its type is written as.
std::optional<Occurrences> valuesOf(const FieldDescriptor& field, const WireField& wire)
{
    const WireType type = wireTypeOf(field);
    if (wire.type == type) {
        return Occurrences{wire};
    }
    if (wire.type != WireType::Sized || !field.is_packable()) {
        return std::nullopt;
    }
    Occurrences values;
    for (std::string_view rest = wire.bytes; !rest.empty();) {
        const auto bits = takeBits(rest, type);
        if (!bits) {
            return std::nullopt;
        }
        if (values.size() == limits::decodedValues) {
            throw TooLarge();
        }
        values.push_back({wire.number, type, *bits});
    }
    return values;
}

Json enumJson(const FieldDescriptor& field, int number)
{
    if (field.enum_type()->full_name() == "google.protobuf.NullValue" && number == 0) {
        return {};
    }
    const auto* value = field.enum_type()->FindValueByNumber(number);
    return value ? Json::string(value->name()) : Json::number(number);
}

/// Numbers of 64 bits are strings, as Protobuf's JSON has them.
Json numberJson(const FieldDescriptor& field, std::uint64_t bits)
{
    const auto low = static_cast<std::uint32_t>(bits);
    switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
        return Json::boolean(bits != 0);
    case FieldDescriptor::CPPTYPE_FLOAT:
        return realJson(std::bit_cast<float>(low));
    case FieldDescriptor::CPPTYPE_DOUBLE:
        return realJson(std::bit_cast<double>(bits));
    case FieldDescriptor::CPPTYPE_ENUM:
        return enumJson(field, static_cast<std::int32_t>(low));
    case FieldDescriptor::CPPTYPE_UINT32:
        return Json::number(low);
    case FieldDescriptor::CPPTYPE_UINT64:
        return Json::string(std::to_string(bits));
    case FieldDescriptor::CPPTYPE_INT32:
        return Json::number(field.type() == FieldDescriptor::TYPE_SINT32 ? WireFormatLite::ZigZagDecode32(low)
                                                                         : static_cast<std::int32_t>(low));
    default:
        return Json::string(std::to_string(field.type() == FieldDescriptor::TYPE_SINT64
                                               ? WireFormatLite::ZigZagDecode64(bits)
                                               : static_cast<std::int64_t>(bits)));
    }
}

class MessageDecoder {
public:
    Result<Decoded> run(const Descriptor& type, std::string_view bytes)
    {
        const QString name = toText(type.full_name());
        try {
            const auto json = message(type, bytes, name, 0);
            if (!json) {
                return invalid(QString("The bytes are not a Protobuf %1.").arg(name));
            }
            m_decoded.text = json->compact();
            m_decoded.remark = m_decoded.message = name;
            return std::move(m_decoded);
        } catch (const TooLarge&) {
            return invalid(QString("The %1 is nested too deeply, or has too many values.").arg(name));
        }
    }

private:
    struct Sorted {
        std::map<int, std::pair<const FieldDescriptor*, Occurrences>> known;
        std::vector<WireField> unknown;
    };

    void charge(size_t wireValues, size_t copiedBytes)
    {
        m_copiedBytes += copiedBytes;
        if (wireValues > m_wireValuesLeft || m_copiedBytes > mostCopiedBytes) {
            throw TooLarge();
        }
        m_wireValuesLeft -= wireValues;
    }

    Sorted sortOut(const Descriptor& type, const std::vector<WireField>& fields)
    {
        Sorted sorted;
        std::map<const google::protobuf::OneofDescriptor*, int> chosen;
        for (const WireField& wire : fields) {
            const FieldDescriptor* field = type.FindFieldByNumber(wire.number);
            field = field ? field : type.file()->pool()->FindExtensionByNumber(&type, wire.number);
            const auto values = field ? valuesOf(*field, wire) : std::nullopt;
            charge(values ? values->size() : 1, 0);
            if (!values) {
                sorted.unknown.push_back(wire);
                continue;
            }
            if (const auto* oneof = field->containing_oneof(); oneof && chosen[oneof] != wire.number) {
                sorted.known.erase(std::exchange(chosen[oneof], wire.number));
            }
            auto& [descriptor, occurrences] = sorted.known[wire.number];
            descriptor = field;
            occurrences.insert(occurrences.end(), values->begin(), values->end());
        }
        return sorted;
    }

    std::optional<Json> message(const Descriptor& type, std::string_view bytes, const QString& place, int depth)
    {
        const auto fields = readFields(bytes);
        if (!fields) {
            return std::nullopt;
        }
        Json json = fieldsJson(type, sortOut(type, *fields), depth);
        const bool any = type.well_known_type() == Descriptor::WELLKNOWNTYPE_ANY;
        if (!any && !hasShortForm(type)) {
            return json;
        }
        if (!json.find(unknownMember)) {
            if (auto brief = any ? unpacked(type, json, place, depth) : shortForm(type, json)) {
                return brief;
            }
        }
        m_decoded.warn(place + (any ? " packs a message that cannot be read with this schema."
                                    : " is not a standard " + toText(type.name()) + '.'));
        m_decoded.partial |= any;
        return mark(fieldsMark, std::move(json));
    }

    std::optional<Json> unpacked(const Descriptor& any, const Json& fields, const QString& place, int depth)
    {
        const std::string_view url = fields.textOf("type_url");
        const Descriptor* type = packedType(any, url);
        if (!type) {
            return url.empty() && fields.textOf("value").empty() ? std::optional(Json::object({})) : std::nullopt;
        }
        charge(0, fields.textOf("value").size());
        auto content = message(*type, fromBase64(fields.textOf("value")).value_or(""), place, depth + 1);
        if (!content) {
            return std::nullopt;
        }
        Json json = Json::object({{"@type", Json::string(url)}});
        if (hasShortForm(*type) || type == &any) {
            json.add("value", std::move(*content));
        } else {
            std::ranges::move(content->items, std::back_inserter(json.items));
        }
        return json;
    }

    Json fieldsJson(const Descriptor& type, const Sorted& sorted, int depth)
    {
        m_values += type.field_count() + sorted.unknown.size();
        if (depth > mostMessageDepth || m_values > limits::decodedValues) {
            throw TooLarge();
        }
        Json json = Json::object({});
        const bool proto3 = type.file()->syntax() == google::protobuf::FileDescriptor::SYNTAX_PROTO3;
        for (int index = 0; index < type.field_count(); ++index) {
            const FieldDescriptor& field = *type.field(index);
            if (const auto found = sorted.known.find(field.number()); found != sorted.known.end()) {
                json.add(nameOf(field), fieldJson(field, found->second.second, depth));
            } else if (proto3 && !field.has_presence()) {
                json.add(nameOf(field), fieldJson(field, {}, depth));
            } else if (field.is_required()) {
                m_decoded.warn(QString("The required field %1 is missing.").arg(toText(nameOf(field))));
            }
        }
        for (const auto& [field, occurrences] : sorted.known | std::views::values) {
            if (field->is_extension()) {
                json.add('[' + field->full_name() + ']', fieldJson(*field, occurrences, depth));
            }
        }
        if (!sorted.unknown.empty()) {
            json.add(unknownMember, rawJson(sorted.unknown, m_wireValuesLeft));
            // A message without fields stands for one whose definition is not known.
            if (type.field_count() > 0) {
                m_decoded.warn(QString("Fields that %1 does not define are shown by number.").arg(toText(type.name())));
            }
        }
        return json;
    }

    Json fieldJson(const FieldDescriptor& field, const Occurrences& occurrences, int depth)
    {
        if (!field.is_repeated()) {
            return singular(field, occurrences, depth);
        }
        Json json = field.is_map() ? Json::object({}) : Json::array();
        for (const WireField& wire : occurrences) {
            if (field.is_map()) {
                addEntry(json, field, wire, depth);
            } else {
                json.items.push_back(value(field, wire, depth));
            }
        }
        return json;
    }

    /// The last value counts, but the parts of a message are merged.
    Json singular(const FieldDescriptor& field, const Occurrences& occurrences, int depth)
    {
        if (!field.message_type() || occurrences.size() < 2) {
            return value(field, occurrences.empty() ? WireField() : occurrences.back(), depth);
        }
        std::string merged;
        for (const WireField& part : occurrences) {
            charge(0, part.bytes.size());
            merged += part.bytes;
        }
        return value(field, {.bytes = merged}, depth);
    }

    void addEntry(Json& map, const FieldDescriptor& field, const WireField& wire, int depth)
    {
        const Descriptor& entry = *field.message_type();
        const auto fields = readFields(wire.bytes);
        Sorted parts = fields ? sortOut(entry, *fields) : Sorted();
        if (!fields || !parts.unknown.empty()) {
            map.add(entryMark, markedField(field, wire.bytes, "has an entry that is not a key and a value"));
            return;
        }
        const Occurrences& keys = parts.known[1].second;
        const WireField key = keys.empty() ? WireField() : keys.back();
        const bool textKey = entry.map_key()->type() == FieldDescriptor::TYPE_STRING;
        const std::string name = textKey ? shownKey(key.bytes) : numberJson(*entry.map_key(), key.bits).text;
        map.add(name == entryMark ? markedKey(name) : name, singular(*entry.map_value(), parts.known[2].second, depth));
    }

    Json markedField(const FieldDescriptor& field, std::string_view bytes, const QString& problem)
    {
        m_decoded.partial = true;
        m_decoded.warn(QString("The field %1 %2.").arg(toText(nameOf(field)), problem));
        return bytesMark(bytes);
    }

    Json value(const FieldDescriptor& field, const WireField& wire, int depth)
    {
        if (++m_values > limits::decodedValues) {
            throw TooLarge();
        }
        if (const Descriptor* type = field.message_type()) {
            auto json = message(*type, wire.bytes, "The field " + toText(nameOf(field)), depth + 1);
            if (json) {
                return std::move(*json);
            }
            // A Struct may have a real member that is named like the mark.
            Json marked = markedField(field, wire.bytes, "is not a message");
            return hasShortForm(*type) ? mark(fieldsMark, std::move(marked)) : std::move(marked);
        }
        if (field.type() == FieldDescriptor::TYPE_STRING) {
            return isUtf8(wire.bytes) ? Json::string(wire.bytes) : markedField(field, wire.bytes, "is not UTF-8");
        }
        return field.type() == FieldDescriptor::TYPE_BYTES ? Json::string(toBase64(wire.bytes))
                                                           : numberJson(field, wire.bits);
    }

    Decoded m_decoded;
    size_t m_values = 0;
    size_t m_wireValuesLeft = limits::decodedValues;
    size_t m_copiedBytes = 0;
};

/// The bytes of a message in which every field is set, and of a oneof the first.
std::string sampleBytes(const Descriptor& type, std::vector<const Descriptor*>& open, int& values)
{
    if (type.full_name() == "confluent.type.Decimal") {
        return encode(type, Json::number(0)).value_or("");
    }
    std::string bytes;
    open.push_back(&type);
    const bool plain = type.well_known_type() == Descriptor::WELLKNOWNTYPE_UNSPECIFIED ||
                       type.well_known_type() == Descriptor::WELLKNOWNTYPE_VALUE;
    for (int index = 0; plain && index < type.field_count() && ++values < limits::skeletonValues; ++index) {
        const FieldDescriptor& field = *type.field(index);
        const Descriptor* inner = field.message_type();
        if (field.is_map() || (field.containing_oneof() && field.index_in_oneof() > 0) ||
            std::ranges::count(open, inner) > 0 || open.size() > mostMessageDepth / 2) {
            continue;
        }
        const std::string content = inner ? sampleBytes(*inner, open, values) : "";
        const int bits = field.enum_type() ? field.enum_type()->value(0)->number() : 0;
        appendField(bytes, {field.number(), wireTypeOf(field), static_cast<std::uint64_t>(bits), content});
    }
    open.pop_back();
    return bytes;
}

} // namespace

WireType wireTypeOf(const FieldDescriptor& field)
{
    return static_cast<WireType>(
        WireFormatLite::WireTypeForFieldType(static_cast<WireFormatLite::FieldType>(field.type())));
}

const Descriptor* packedType(const Descriptor& any, std::string_view url)
{
    const size_t slash = url.rfind('/');
    return slash == std::string_view::npos
               ? nullptr
               : any.file()->pool()->FindMessageTypeByName(std::string(url.substr(slash + 1)));
}

Result<Decoded> decode(const Descriptor& message, std::string_view bytes)
{
    return MessageDecoder().run(message, bytes);
}

std::vector<std::vector<std::string>> enumerations(const Descriptor& message)
{
    std::vector<std::vector<std::string>> found;
    std::set<const void*> seen{&message};
    for (std::vector<const Descriptor*> waiting{&message}; !waiting.empty();) {
        const Descriptor& type = *waiting.back();
        waiting.pop_back();
        for (int index = 0; index < type.field_count(); ++index) {
            const FieldDescriptor& field = *type.field(index);
            if (field.message_type() && seen.insert(field.message_type()).second) {
                waiting.push_back(field.message_type());
            } else if (field.enum_type() && seen.insert(field.enum_type()).second) {
                std::vector<std::string>& symbols = found.emplace_back();
                for (int symbol = 0; symbol < field.enum_type()->value_count(); ++symbol) {
                    symbols.push_back(field.enum_type()->value(symbol)->name());
                }
            }
        }
    }
    return found;
}

std::string skeleton(const Descriptor& message)
{
    std::vector<const Descriptor*> open;
    int values = 0;
    return decode(message, sampleBytes(message, open, values)).value_or(Decoded()).text;
}

} // namespace topicscope::protobuf
