#include "models/formats/schema.h"

#include "models/base/files.h"
#include "models/formats/json.h"

namespace topicscope {

Result<SharedSchema> Schema::compile(const Source& source)
{
    if (source.type == Type::Avro) {
        return compileAvro(source);
    }
    return source.type == Type::Protobuf ? compileProtobuf(source) : compileJsonSchema(source);
}

Result<std::string> readSchemaFile(const QString& path)
{
    return readFile(path, limits::schemaBytes).and_then(decodeText).map([](QString text) {
        return text.replace("\r\n", "\n").replace('\r', '\n').toStdString();
    });
}

Schema::Type guessSchemaType(std::string_view text)
{
    const size_t first = text.find_first_not_of(" \t\r\n");
    if (first != std::string_view::npos && std::string_view("{[\"").find(text[first]) == std::string_view::npos) {
        return Schema::Type::Protobuf;
    }
    const Json json = Json::parse(text).value_or(Json());
    const bool describesJson = json.kind == Json::Kind::Object &&
                               (json.find("$schema") || !json.find("type") || json.textOf("type") == "object");
    return describesJson ? Schema::Type::Json : Schema::Type::Avro;
}

} // namespace topicscope
