#pragma once

#include "models/base/age.h"
#include "models/cluster/dialect.h"
#include "models/tables/row_table.h"

#include <map>

namespace topicscope {

/// Every column that a table can show, by field. The back end supplies the titles.
template <class Row>
using ColumnCatalog = std::map<Field, Column<Row>>;

/// Returns the columns that the back end chose, in the back end's order and with its titles. A non-empty tip from the
/// back end replaces the catalog's tip.
template <class Row>
std::vector<Column<Row>> chosenColumns(const std::vector<ColumnChoice>& choices, const ColumnCatalog<Row>& catalog)
{
    std::vector<Column<Row>> columns;
    for (const auto& [field, title, tip, width] : choices) {
        Column<Row>& column = columns.emplace_back(catalog.at(field));
        column.title = title;
        column.width = width == 0 ? column.width : width;
        column.tip = tip.isEmpty() ? column.tip : tip;
    }
    return columns;
}

/// Appends the age to a stale figure, so that the figure is not mistaken for a current value.
inline Cell withAge(Cell cell, const Age& age)
{
    if (age.late()) {
        cell.text += " (" + age.text() + ')';
        cell.tip = (cell.tip + "\nLast read " + age.text() + '.').trimmed();
        cell.tone = Tone::Muted;
    }
    return cell;
}

} // namespace topicscope
