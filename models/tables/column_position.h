#pragma once

#include "models/cluster/dialect.h"

#include <algorithm>

namespace topicscope {

/// Where a back end puts a field among a table's columns. Empty if it leaves the field out.
inline std::optional<int> columnPosition(const Dialect& dialect, TableKind table, Field field)
{
    const std::vector<ColumnChoice> columns = dialect.columns(table);
    const auto found = std::ranges::find(columns, field, &ColumnChoice::field);
    return found == columns.end() ? std::nullopt : std::optional(static_cast<int>(found - columns.begin()));
}

} // namespace topicscope
