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
    /// What the text leaves out or breaks; mostly empty.
    QString warning;
};

/// Turns the bytes of one schema into JSON, and back. Any number of threads may share it.
class Schema {
public:
    /// In the order of `typeNames`.
    enum class Type { Avro, Protobuf, Json };
    static inline const QStringList typeNames{"Avro", "Protobuf", "JSON Schema"};

    /// Picks one of a Protobuf file's messages: its index, then those of the messages nested in it.
    using MessagePath = std::vector<int>;

    struct Source {
        Type type = Type::Avro;
        std::string text;
        /// The schemas that it refers to by name, each after those that it needs itself.
        std::vector<std::pair<std::string, std::string>> references;
        /// Of a local schema, whose imports lie beside or above it.
        QString file;
    };

    static Result<std::shared_ptr<const Schema>> compile(const Source& source);

    virtual ~Schema() = default;

    [[nodiscard]] virtual Type type() const = 0;
    [[nodiscard]] virtual Result<Decoded> decode(std::string_view bytes, const MessagePath& message) const = 0;
    [[nodiscard]] virtual Result<std::string> encode(std::string_view json, const MessagePath& message) const = 0;
    /// The checks that are too slow to make on every record of a search.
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
