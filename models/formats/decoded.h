#pragma once

#include "models/base/error.h"

#include <QString>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

namespace topicscope {

/// How a record names its schema in a registry.
struct SchemaId {
    enum class Kind { Number, Guid, ApicurioGlobal };

    Kind kind = Kind::Number;
    std::int64_t number = 0;
    QString guid;

    [[nodiscard]] QString text() const { return kind == Kind::Guid ? guid : QString::number(number); }
    bool operator<(const SchemaId& other) const
    {
        return std::tie(kind, number, guid) < std::tie(other.kind, other.number, other.guid);
    }
};

/// A key or a value as it is shown.
struct Decoded {
    std::string text;
    /// How the bytes were read.
    QString remark;
    /// What is odd about the value, or which schema rule it breaks. Usually empty.
    QString warning;
    /// Bytes after the value, which the text leaves out.
    size_t leftOver = 0;
    /// True if some bytes are left out or not shown as text, so that a search may miss a match.
    bool partial = false;
    /// True if the text is only the bytes in hex.
    bool hex = false;
    /// True if the value breaks a rule that some readers enforce.
    bool breaksRule = false;
    std::optional<SchemaId> schemaId;
    /// The full name of a Protobuf message.
    QString message;

    /// Keeps the first few warnings.
    void warn(const QString& sentence)
    {
        if (warning.size() < 300 && !warning.contains(sentence)) {
            warning += (warning.isEmpty() ? "" : " ") + sentence;
        }
    }
};

/// Whether the bytes decoded, with none left over.
inline bool isWhole(const Result<Decoded>& decoded)
{
    return decoded && decoded->leftOver == 0;
}

} // namespace topicscope
