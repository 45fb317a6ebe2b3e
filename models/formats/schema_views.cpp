#include "models/formats/avro.h"
#include "models/formats/broker_schemas.h"
#include "models/formats/byte_cursor.h"
#include "models/formats/marks.h"
#include "models/formats/numbers.h"
#include "models/formats/plain_formats.h"

#include <google/protobuf/descriptor.pb.h>

#include <bit>

namespace topicscope {
namespace {

using SharedView = std::shared_ptr<const SchemaView>;

SchemaView failingView(const QString& name, const Error& error)
{
    return {name, [error](std::string_view) { return Failure(error); },
            [error](std::string_view) { return Failure(error); }};
}

SchemaView compiledView(const Schema::Source& source, const QString& messageName = {})
{
    const QString& name = Schema::typeNames[static_cast<int>(source.type)];
    const auto schema = Schema::compile(source);
    const auto message = schema.and_then([&](const SharedSchema& found) { return found->findMessage(messageName); });
    if (!message) {
        return failingView(name, message.error());
    }
    return {name,
            [schema = *schema, message = *message](std::string_view bytes) { return schema->decode(bytes, message); },
            [schema = *schema, message = *message](std::string_view text) { return schema->encode(text, message); },
            (*schema)->skeleton(*message),
            true,
            (*schema)->enumerations(*message)};
}

/// Pulsar describes JSON by an Avro schema. Its clients do not enforce that schema, and spell many types in their own
/// way, so only the skeleton follows it.
SchemaView jsonView(const std::string& definition)
{
    const auto text = [](std::string_view json) -> Result<std::string> {
        const auto parsed = Json::parseLossily(json);
        if (parsed && parsed->kind != Json::Kind::Object) {
            return invalid("The topic's schema takes a JSON object.");
        }
        return parsed.map([&](const Json&) { return std::string(json); });
    };
    const SchemaView described = compiledView({.text = definition});
    return {"JSON", [](std::string_view bytes) { return decodePlain(Format::Json, bytes); },
            text,   described.skeleton,
            true,   described.enumerations};
}

/// The older kind of Protobuf schema gives the numbers of the outermost fields only, and no definition of their types.
SchemaView shallowProtobufView(const TopicSchema& schema)
{
    const auto fields = Json::parse(schema.properties.value("__PARSING_INFO__").toStdString());
    if (!fields) {
        return failingView("Protobuf", invalid("The topic's Protobuf schema lacks its field numbers.").value());
    }
    QString text = "syntax = \"proto2\"; message Message {";
    for (const Json& field : fields->items) {
        const QMap<QString, QString> standIns{{"message", "Undefined"}, {"enum", "int32"}};
        const QString type = toText(field.textOf("type")).toLower();
        text += QString("%1 %2 %3 = %4;")
                    .arg(field.textOf("label") == "LABEL_REPEATED" ? "repeated" : "optional",
                         standIns.value(type, type), toText(field.textOf("name")), toText(field.textOf("number")));
    }
    return compiledView({Schema::Type::Protobuf, text.toStdString() + "} message Undefined {}"});
}

SchemaView nativeProtobufView(const TopicSchema& schema)
{
    const Json definition = Json::parse(schema.definition).value_or(Json());
    google::protobuf::FileDescriptorSet files;
    files.ParseFromString(fromBase64(definition.textOf("fileDescriptorSet")).value_or(""));
    Schema::Source source{Schema::Type::Protobuf};
    for (const auto& file : files.file()) {
        const std::string compiled = toBase64(file.SerializeAsString());
        if (file.name() == definition.textOf("rootFileDescriptorName")) {
            source.text = compiled;
        } else {
            source.references.emplace_back(file.name(), compiled);
        }
    }
    return compiledView(source, toText(definition.textOf("rootMessageTypeName")));
}

/// A big-endian number of `size` bytes, which Avro's `type` spells and parses. Avro's own floats are little-endian.
SchemaView numberView(const QString& name, int size, const std::string& type)
{
    const SchemaView spelled = compiledView({.text = type});
    const bool whole = name != "FLOAT" && name != "DOUBLE" && name != "BOOLEAN";
    const auto decode = [=](std::string_view bytes) -> Result<Decoded> {
        if (std::ssize(bytes) != size) {
            return invalid(QString("Pulsar's %1 has %2 bytes, not %3.").arg(name).arg(size).arg(bytes.size()));
        }
        std::string stored = whole ? "" : std::string(bytes.rbegin(), bytes.rend());
        if (whole) {
            avro::appendLong(stored, ByteCursor(bytes).takeSigned(size));
        }
        return spelled.decode(stored);
    };
    const auto encode = [=](std::string_view text) -> Result<std::string> {
        const auto stored = spelled.encode(text);
        std::string bytes = stored && !whole ? std::string(stored->rbegin(), stored->rend()) : "";
        std::string_view rest = stored ? *stored : std::string_view();
        const std::int64_t number = whole ? avro::takeLong(rest).value_or(0) : 0;
        appendBigEndian(bytes, number, whole ? size : 0);
        if (!stored || (whole && ByteCursor(bytes).takeSigned(size) != number)) {
            return invalid(QString("The topic's schema takes a value of the type %1, such as %2.")
                               .arg(name, toText(spelled.skeleton)));
        }
        return bytes;
    };
    return {name, decode, encode, spelled.skeleton};
}

SchemaView plainView(const QString& name, Format format)
{
    return {name, [format](std::string_view bytes) { return decodePlain(format, bytes); },
            [format](std::string_view text) { return encodePlain(format, text, std::nullopt); }, "", false};
}

SchemaView simpleView(const TopicSchema& schema)
{
    const auto logical = [](const char* name) {
        return R"({"type":"long","logicalType":")" + std::string(name) + "\"}";
    };
    const QMap<QString, std::pair<int, std::string>> numbers{{"BOOLEAN", {1, R"("boolean")"}},
                                                             {"INT8", {1, R"("long")"}},
                                                             {"INT16", {2, R"("long")"}},
                                                             {"INT32", {4, R"("long")"}},
                                                             {"INT64", {8, R"("long")"}},
                                                             {"FLOAT", {4, R"("float")"}},
                                                             {"DOUBLE", {8, R"("double")"}},
                                                             {"DATE", {8, logical("timestamp-millis")}},
                                                             {"TIME", {8, logical("timestamp-millis")}},
                                                             {"TIMESTAMP", {8, logical("timestamp-millis")}},
                                                             {"LOCAL_DATE", {8, logical("date")}},
                                                             {"LOCAL_TIME", {8, logical("time-nanos")}}};
    if (numbers.contains(schema.type)) {
        return numberView(schema.type, numbers[schema.type].first, numbers[schema.type].second);
    }
    if (schema.type == "AVRO" || schema.type == "JSON") {
        return schema.type == "AVRO" ? compiledView({.text = schema.definition}) : jsonView(schema.definition);
    }
    if (schema.type.startsWith("PROTOBUF")) {
        return schema.type == "PROTOBUF" ? shallowProtobufView(schema) : nativeProtobufView(schema);
    }
    return schema.type == "STRING" ? plainView("STRING", Format::Text)
                                   : plainView(schema.type + " in Base64", Format::Base64);
}

/// One side of a KEY_VALUE schema.
TopicSchema sideOf(const TopicSchema& pair, const QString& side)
{
    const Json definitions = Json::parse(pair.definition).value_or(Json());
    const Json* definition = definitions.find(side.toStdString());
    TopicSchema schema{pair.version, pair.properties.value(side + ".schema.type", "BYTES"),
                       definition ? definition->compact() : ""};
    const Json properties =
        Json::parse(pair.properties.value(side + ".schema.properties").toStdString()).value_or(Json());
    for (const Json& property : properties.items) {
        schema.properties[toText(property.name)] = toText(property.text);
    }
    return schema;
}

using Sides = std::array<std::pair<const char*, SchemaView>, 2>;

/// Each side follows its length in four bytes, which is -1 for null.
Result<Decoded> decodePair(const Sides& sides, std::string_view bytes)
try {
    ByteCursor input(bytes);
    Decoded pair;
    for (const auto& [name, view] : sides) {
        pair.text += (pair.text.empty() ? "{\"" : ",\"") + std::string(name) + "\":";
        const std::int64_t size = input.takeSigned(4);
        if (size < 0) {
            pair.text += "null";
            continue;
        }
        const std::string_view content = input.take(size);
        if (const auto side = view.decode(content); isWhole(side)) {
            pair.text += view.json ? side->text : Json::string(side->text).compact();
            pair.partial |= side->partial;
            pair.warn(side->warning);
        } else {
            pair.text += bytesMark(content).compact();
            pair.partial = true;
            pair.warn(QString("The %1 does not fit its schema.").arg(name));
        }
    }
    pair.text += '}';
    pair.leftOver = input.rest().size();
    return pair;
} catch (const ByteCursor::Malformed&) {
    return invalid("The bytes are not a key and a value, each after its length.");
}

Result<std::string> encodePair(const Sides& sides, std::string_view text)
{
    const Json pair = Json::parse(text).value_or(Json());
    std::string bytes;
    for (const auto& [name, view] : sides) {
        const Json* side = pair.find(name);
        if (!side || pair.items.size() != sides.size()) {
            return invalid(R"(The topic's schema takes JSON of the form {"key": …, "value": …}.)");
        }
        const OwnedBytes marked = markedBytes(*side);
        const bool null = side->kind == Json::Kind::Null;
        const auto content =
            null || marked ? marked.value_or("")
                           : view.encode(view.json || side->kind != Json::Kind::String ? side->compact() : side->text);
        if (!content) {
            return content;
        }
        appendBigEndian(bytes, null ? UINT32_MAX : content->size(), 4);
        bytes += *content;
    }
    return bytes;
}

/// Beside its value, a key is stored as the message's key, in Base64.
SchemaView separatedKeyView(SchemaView view)
{
    view.decode = [decode = view.decode](std::string_view text) {
        const auto decoded = fromBase64(text).and_then(decode);
        return isWhole(decoded) ? decoded : decode(text);
    };
    return view;
}

} // namespace

SharedView viewOf(const TopicSchema& schema, Part part)
{
    const auto shared = [](SchemaView view) { return std::make_shared<const SchemaView>(std::move(view)); };
    if (schema.type != "KEY_VALUE") {
        const bool unstructured = QStringList{"", "NONE", "BYTES", "STRING"}.contains(schema.type);
        return part == Part::Key || unstructured ? nullptr : shared(simpleView(schema));
    }
    if (schema.properties.value("kv.encoding.type") == "SEPARATED") {
        return part == Part::Key ? shared(separatedKeyView(simpleView(sideOf(schema, "key"))))
                                 : viewOf(sideOf(schema, "value"), part);
    }
    if (part == Part::Key) {
        return nullptr;
    }
    const Sides sides{{{"key", simpleView(sideOf(schema, "key"))}, {"value", simpleView(sideOf(schema, "value"))}}};
    const auto skeletonOf = [](const SchemaView& view) { return view.skeleton.empty() ? "\"\"" : view.skeleton; };
    return shared({"key and value", std::bind_front(decodePair, sides), std::bind_front(encodePair, sides),
                   R"({"key":)" + skeletonOf(sides[0].second) + R"(,"value":)" + skeletonOf(sides[1].second) + '}'});
}

} // namespace topicscope
