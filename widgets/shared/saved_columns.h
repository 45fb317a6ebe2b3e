#pragma once

class QTableView;

namespace topicscope {

/// Gives the table the sorting and the widths that were saved for it. Returns whether it had saved widths.
bool restoreColumns(QTableView& table);
void saveColumns(const QTableView& table, bool withWidths, bool withSorting);

} // namespace topicscope
