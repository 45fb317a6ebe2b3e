#pragma once

#include "models/messages/record_field.h"
#include "models/tables/byte_views.h"

namespace topicscope {

/// One column of a record table that shows content: the key, the value, or a field.
struct RecordContentColumn {
    Part part = Part::Value;
    std::optional<RecordField> field;

    /// Whether `cell` may be called on the GUI thread.
    [[nodiscard]] bool isQuick(const Record& record, const Codecs& codecs, const Masks& masks) const;
    [[nodiscard]] Cell cell(const Masks::Shown& shown) const;
    /// For the clipboard. Absent if that is the cell's own text.
    [[nodiscard]] std::optional<QString> fullText(const Masks::Shown& shown) const;
};

/// Whether a record's masks can be applied on the GUI thread.
bool isQuickToMask(const Record& record, const Codecs& codecs, const Masks& masks);

} // namespace topicscope
