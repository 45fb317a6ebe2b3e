#include "models/formats/connect_json.h"

#include "models/formats/avro.h"
#include "models/formats/numbers.h"

#include <unordered_map>

namespace topicscope {
namespace {

const std::string variableDecimalName = "io.debezium.data.VariableScaleDecimal";

/// Connect's logical types are stored as Avro's are.
avro::Type storedTypeOf(const Json& schema)
{
    using Kind = avro::Type::Kind;
    const std::string_view type = schema.textOf("type");
    avro::Type stored{.kind = type == "bytes" ? Kind::Bytes : Kind::Null};
    stored.kind = type.starts_with("int") ? Kind::Long : stored.kind;
    avro::setLogicalType(stored, {}, schema.textOf("name"), schema.find("parameters"));
    return stored;
}

using Conversion = std::function<bool(const Json& schema, Json& value)>;

/// What one schema says of its values. It is looked up once, since an array repeats its items' schema.
struct Shape {
    explicit Shape(const Json& schema)
        : logical(schema.textOf("name") == variableDecimalName || !storedTypeOf(schema).logicalType.empty()),
          items(schema.find("items")), values(schema.find("values"))
    {
        for (const Json& field : schema.itemsOf("fields")) {
            fields[field.textOf("field")] = &field;
        }
    }

    bool logical;
    const Json* items;
    const Json* values;
    std::unordered_map<std::string_view, const Json*> fields;
};

bool convertValues(const Json& schema, Json& value, const Conversion& convert,
                   std::unordered_map<const Json*, Shape>& shapes)
{
    if (value.kind == Json::Kind::Null) {
        return true;
    }
    const Shape& shape = shapes.try_emplace(&schema, schema).first->second;
    if (shape.logical) {
        return convert(schema, value);
    }
    // A map whose keys are not strings is an array of pairs, which is left as it is.
    const Json* shared = value.kind == Json::Kind::Array ? shape.items : shape.values;
    return std::ranges::all_of(value.items, [&](Json& item) {
        const auto field = shape.fields.find(item.name);
        const Json* inner = shared || field == shape.fields.end() ? shared : field->second;
        return !inner || convertValues(*inner, item, convert, shapes);
    });
}

/// Calls `convert` for each value that has a logical type, and stops when it returns false.
bool convertValues(const Json& schema, Json& value, const Conversion& convert)
{
    std::unordered_map<const Json*, Shape> shapes;
    return convertValues(schema, value, convert, shapes);
}

void replaceKeepingName(Json& value, Json replacement)
{
    replacement.name = std::move(value.name);
    value = std::move(replacement);
}

bool spellOut(const Json& schema, Json& value)
{
    const avro::Type type = storedTypeOf(schema);
    std::optional<std::string> shown;
    if (const auto scale = exactInteger<int>(value.textOf("scale"))) {
        shown = scaledText(fromBase64(value.textOf("value")).value_or(""), *scale);
    } else if (value.kind == Json::Kind::String) {
        shown = avro::logicalJson(type, fromBase64(value.text).value_or(""));
    } else if (const auto number = exactInteger<std::int64_t>(value.text)) {
        shown = avro::logicalJson(type, *number);
    }
    if (const auto json = Json::parse(shown.value_or(""))) {
        replaceKeepingName(value, *json);
    }
    return true;
}

bool store(const Json& schema, Json& value, bool numericDecimals)
{
    const avro::Type type = storedTypeOf(schema);
    if (type.kind == avro::Type::Kind::Long) {
        const auto number = value.kind == Json::Kind::Number ? exactInteger<std::int64_t>(value.text)
                                                             : avro::logicalNumber(type, value.text);
        if (number) {
            replaceKeepingName(value, Json::number(*number));
        }
        return number.has_value();
    }
    if (value.kind != Json::Kind::Number) {
        return value.kind == Json::Kind::Object;
    }
    const bool variable = type.logicalType.empty();
    const std::int64_t scale = variable ? writtenScale(value.text) : type.scale;
    const auto unscaled = unscaledBytes(value.text, scale);
    if (unscaled && (variable || !numericDecimals)) {
        const Json text = Json::string(toBase64(*unscaled));
        replaceKeepingName(value, variable ? Json::object({{"scale", Json::number(scale)}, {"value", text}}) : text);
    }
    return unscaled.has_value();
}

Result<Json> envelopeOf(std::string_view bytes)
{
    return Json::parse(bytes).and_then([](Json json) -> Result<Json> {
        if (json.items.size() != 2 || !json.find("schema") || !json.find("payload")) {
            return invalid("That is not Connect's JSON, which has a schema and a payload.");
        }
        return json;
    });
}

} // namespace

bool looksLikeConnectJson(std::string_view bytes)
{
    return bytes.starts_with(R"({"schema":{"type":)");
}

Result<Decoded> decodeConnectJson(std::string_view bytes)
{
    return envelopeOf(bytes).map([](const Json& envelope) {
        Json payload = *envelope.find("payload");
        convertValues(*envelope.find("schema"), payload, spellOut);
        return Decoded{payload.compact(), "the payload of Connect's JSON"};
    });
}

Result<std::string> encodeConnectJson(std::string_view payload, Bytes original)
{
    auto envelope = envelopeOf(original.value_or(""));
    auto edited = Json::parse(payload);
    if (!envelope) {
        return invalid("Connect JSON takes its schema from the record being edited, but there is no such record.",
                       "Write the schema and the payload, and send them as JSON.");
    }
    if (!edited) {
        return Failure(edited.error());
    }
    const Json& schema = *envelope->find("schema");
    // With decimal.format=NUMERIC, the converter writes a decimal as a number.
    bool numericDecimals = false;
    Json before = *envelope->find("payload");
    convertValues(schema, before, [&](const Json& field, const Json& value) {
        numericDecimals |= field.textOf("type") == "bytes" && value.kind == Json::Kind::Number;
        return true;
    });
    QString misfit;
    if (!convertValues(schema, *edited, [&](const Json& field, Json& value) {
            misfit = QString("%1 is not a valid %2.").arg(toText(value.name), toText(field.textOf("name")));
            return store(field, value, numericDecimals);
        })) {
        return fail(ErrorKind::InvalidInput, "The JSON does not fit the record's schema.", misfit);
    }
    return Json::object({{"schema", schema}, {"payload", *edited}}).compact();
}

} // namespace topicscope
