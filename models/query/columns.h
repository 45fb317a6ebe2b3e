#pragma once

#include "models/query/datum.h"

namespace topicscope::sql {

/// The columns of every topic's table. `*` leaves out those from SizeColumn on.
enum FixedColumn {
    PartitionColumn,
    OffsetColumn,
    TimestampColumn,
    KeyColumn,
    ValueColumn,
    HeadersColumn,
    SizeColumn,
    MessageIdColumn,
    EventTimeColumn,
    FirstFieldColumn
};

/// A bit for each column. SQLite tells of no more than 63 whether a statement uses them.
using ColumnSet = std::uint64_t;
constexpr int mostColumns = 63;

constexpr bool hasColumn(ColumnSet columns, int column)
{
    return (columns >> column & 1U) != 0;
}

/// A field that the statement takes from the key, the value or the headers. As a hidden column, it is picked out
/// while the topic is read, and SQLite sorts and indexes the field alone in place of the whole value.
struct FieldColumn {
    FixedColumn source = ValueColumn;
    FieldPath path;
    bool asText = false;

    bool operator==(const FieldColumn&) const = default;
};

/// The fixed columns, and then one statement's fields.
struct Columns {
    std::vector<FieldColumn> fields;
    /// Whether SQLite takes fields out of whole values itself. Those that are not JSON must then be counted too.
    bool valueIsPickedFrom = false;

    [[nodiscard]] int count() const { return FirstFieldColumn + static_cast<int>(fields.size()); }
    /// In quotes.
    [[nodiscard]] static QString name(int column);
    /// Empty for a field whose type is that of its JSON value.
    [[nodiscard]] QString type(int column) const;
    [[nodiscard]] bool isInteger(int column) const { return type(column) == "INTEGER"; }
    /// For a person.
    [[nodiscard]] QString description(int column) const;
};

} // namespace topicscope::sql
