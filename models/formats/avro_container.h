#pragma once

#include "models/formats/schema.h"

/// Avro's object container file, which some producers put in each record. It carries its own schema.
namespace topicscope::avro {

inline bool isContainer(std::string_view bytes)
{
    return bytes.starts_with("Obj\x01");
}

/// Shows a container's only value, or else an array of its values.
Result<Decoded> decodeContainer(std::string_view bytes);
/// Writes a container with the header of the original.
Result<std::string> encodeContainer(std::string_view json, std::string_view original);

} // namespace topicscope::avro
