#pragma once

#include "models/cluster/record.h"
#include "models/formats/schema.h"

namespace topicscope {

enum class Part { Key, Value };

/// What a serializer put around a schema's bytes, in front of them or in a header. The views point into the record.
struct Framing {
    enum class Kind { None, Confluent, Apicurio, SingleObject, Glue };

    Kind kind = Kind::None;
    /// Absent if the framing names no schema that a Confluent-compatible registry knows.
    std::optional<SchemaId> id;
    std::string_view prefix;
    std::string_view payload;
    /// If the id is in a header: what follows it there.
    Bytes restOfHeader;

    static Framing find(std::string_view bytes, Part part, std::span<const HeaderView> headers);
    /// Empty for Confluent's framing, and for none.
    [[nodiscard]] QString name() const;
};

/// The schema's id and the message's path that Confluent's serializers put before a Protobuf message. May be empty.
std::string_view protobufPrefixOf(std::string_view bytes);

/// A schema, and the framing in which to read and write its bytes.
struct FramedSchema {
    SharedSchema schema;
    Schema::MessagePath message;
    Framing::Kind kind = Framing::Kind::None;
    std::string prefix;
    std::string payload;
    /// See `Schema::MeantMessage`.
    QString rivalMessage;
    /// True if the bytes also fit the schema when the prefix is read as part of the value.
    bool mayBeUnframed = false;

    /// `fallback` is the Protobuf message if the framing names none, or with `overridesMessage` in any case.
    static Result<FramedSchema> of(const Framing& framing, const SharedSchema& schema,
                                   const Schema::MessagePath& fallback, bool overridesMessage);
    /// For a new record, as Confluent's serializers write it.
    static FramedSchema withId(int id, const SharedSchema& schema, const Schema::MessagePath& message);

    [[nodiscard]] Result<Decoded> decode() const;
    [[nodiscard]] Result<std::string> encode(std::string_view json) const;
};

} // namespace topicscope
