#pragma once

#include "models/base/error.h"

#include <QStringList>

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace topicscope {

struct Decoded {
    std::string text;
    /// How the bytes were read.
    QString remark;
    /// What the text leaves out, or which schema rule it breaks. Usually empty.
    QString warning;
};

/// Converts between one schema's bytes and JSON. Thread-safe.
class Schema {
public:
    /// In the order of `typeNames`.
    enum class Type { Avro, Protobuf, Json };
    static inline const QStringList typeNames{"Avro", "Protobuf", "JSON Schema"};

    /// Identifies a message in a Protobuf file: the index of a top-level message, then an index for each level of
    /// nesting.
    using MessagePath = std::vector<int>;

    struct Source {
        Type type = Type::Avro;
        std::string text;
        /// The name and text of each referenced schema, with dependencies before the schemas that use them.
        std::vector<std::pair<std::string, std::string>> references;
        /// The path of a local schema. Imports are looked for in its folder and the folders above.
        QString file;
    };

    static Result<std::shared_ptr<const Schema>> compile(const Source& source);

    virtual ~Schema() = default;

    [[nodiscard]] virtual Type type() const = 0;
    [[nodiscard]] virtual Result<Decoded> decode(std::string_view bytes, const MessagePath& message) const = 0;
    [[nodiscard]] virtual Result<std::string> encode(std::string_view json, const MessagePath& message) const = 0;
    /// Runs the checks that are too slow for every record of a search.
    [[nodiscard]] virtual Result<> validate(std::string_view /*json*/) const { return {}; }
    /// An empty name picks the first message.
    [[nodiscard]] virtual Result<MessagePath> findMessage(const QString& /*name*/) const { return {}; }
};

Result<std::shared_ptr<const Schema>> compileAvro(const Schema::Source& source);
Result<std::shared_ptr<const Schema>> compileProtobuf(const Schema::Source& source);
Result<std::shared_ptr<const Schema>> compileJsonSchema(const Schema::Source& source);

inline Result<std::shared_ptr<const Schema>> Schema::compile(const Source& source)
{
    if (source.type == Type::Avro) {
        return compileAvro(source);
    }
    if (source.type == Type::Protobuf) {
        return compileProtobuf(source);
    }
    return compileJsonSchema(source);
}

} // namespace topicscope
