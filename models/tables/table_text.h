#pragma once

#include <QAbstractItemModel>

/// A table as it is shown, for a spreadsheet.
namespace topicscope {

/// Those rows, with tabs between their cells.
QString tabbedRows(const QAbstractItemModel& table, const std::vector<int>& rows, bool withHeader);
/// Every row. A number loses its separators, and an unknown one is an empty cell.
QByteArray tableCsv(const QAbstractItemModel& table);

} // namespace topicscope
