#pragma once

#include "models/formats/masks.h"

namespace topicscope {

namespace limits {
/// The fields of one record that a comparison lists.
constexpr size_t comparedFields = 20'000;
} // namespace limits

/// One field of two records.
struct FieldChange {
    enum class Kind { Same, Changed, Added, Removed };

    /// `key`, `value`, `$.path` or `header:NAME`.
    QString field;
    /// As JSON, or as hex for bytes that do not decode. Absent where that record lacks the field.
    std::optional<QString> before;
    std::optional<QString> after;

    [[nodiscard]] Kind kind() const;
    [[nodiscard]] const QString& key() const { return field; }
};

/// Every field of either record, in the records' order. Members are matched by name, and items by position. Decodes.
Result<std::vector<FieldChange>> compareRecords(const Masks::Shown& before, const Masks::Shown& after);

} // namespace topicscope
