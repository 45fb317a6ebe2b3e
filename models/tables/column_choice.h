#pragma once

#include "models/base/age.h"
#include "models/cluster/dialect.h"
#include "models/tables/row_table.h"

#include <map>

namespace topicscope {

/// Every column that a table can draw, by what it shows. The back end supplies the titles.
template <class Row>
using ColumnCatalog = std::map<Field, Column<Row>>;

/// The columns that the back end chose for the table, in its order and with its titles. Its tip, if it has one,
/// replaces the catalog's.
template <class Row>
std::vector<Column<Row>> chosenColumns(const std::vector<ColumnChoice>& choices, const ColumnCatalog<Row>& catalog)
{
    std::vector<Column<Row>> columns;
    for (const auto& [field, title, tip] : choices) {
        Column<Row>& column = columns.emplace_back(catalog.at(field));
        column.title = title;
        column.tip = tip.isEmpty() ? column.tip : tip;
    }
    return columns;
}

/// Marks a figure that is late with its age, so that it cannot pass for current.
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
