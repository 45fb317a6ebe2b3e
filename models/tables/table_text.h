#pragma once

#include <QAbstractItemModel>

/// Converts a table, as displayed, to text for a spreadsheet.
namespace topicscope {

/// Returns the given rows as tab-separated text.
QString tabbedRows(const QAbstractItemModel& table, const std::vector<int>& rows, bool withHeader);
/// Returns every row as CSV. Numbers lose their thousands separators, and an unknown value is an empty cell.
QByteArray tableCsv(const QAbstractItemModel& table);

} // namespace topicscope
