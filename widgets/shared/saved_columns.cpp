#include "widgets/shared/saved_columns.h"

#include "models/tables/table_text.h"
#include "widgets/shared/window_settings.h"

#include <QHeaderView>
#include <QTableView>

namespace topicscope {
namespace {

/// Columns that were renamed, by table and present title. Settings keep using the first title.
const QHash<std::pair<QString, QString>, QString> firstTitles{
    {{"topics", "Backlog entries"}, "Backlog"},
    {{"partitions", "Backlog entries"}, "Backlog"},
    {{"groups", "Backlog entries"}, "Backlog"},
    {{"lags", "Backlog entries"}, "Backlog"},
};

/// The key includes a checksum of the column titles, as a table's columns differ between back ends.
QString columnsKey(const QTableView& table, std::optional<int> withoutColumn = {})
{
    QStringList titles = tabbedRows(*table.model(), {}, true).split('\t');
    if (withoutColumn) {
        titles.removeAt(*withoutColumn);
    }
    for (QString& title : titles) {
        const QString present = title.trimmed();
        title.replace(present, firstTitles.value({table.objectName(), present}, present));
    }
    return QString("columns/%1-%2").arg(table.objectName()).arg(qChecksum(titles.join('\t').toUtf8()));
}

} // namespace

bool restoreColumns(QTableView& table)
{
    WindowSettings settings;
    const QHeaderView& header = *table.horizontalHeader();
    const int count = table.model()->columnCount();
    // What an earlier release stored still holds for a table that has gained a column since.
    std::optional<int> added;
    for (int column = 0; column < count && !settings.contains(columnsKey(table, added) + "/sorted"); ++column) {
        added = column;
    }
    settings.beginGroup(columnsKey(table, added));
    QVariantList widths = settings.value("widths").toList();
    if (added && !widths.isEmpty() && widths.size() == count - 1) {
        widths.insert(*added, header.defaultSectionSize());
    }
    const bool hasWidths = count > 0 && widths.size() == count;
    for (int column = 0; hasWidths && column < count; ++column) {
        table.setColumnWidth(column, std::max(widths[column].toInt(), header.minimumSectionSize()));
    }
    int sorted = settings.value("sorted", -1).toInt();
    sorted += added && sorted >= *added ? 1 : 0;
    if (sorted >= 0 && sorted < count) {
        table.sortByColumn(sorted, settings.value("descending").toBool() ? Qt::DescendingOrder : Qt::AscendingOrder);
    }
    return hasWidths;
}

void saveColumns(const QTableView& table, bool withWidths, bool withSorting)
{
    const QHeaderView& header = *table.horizontalHeader();
    QVariantList widths;
    for (int column = 0; withWidths && column < table.model()->columnCount(); ++column) {
        widths.append(table.isColumnHidden(column) ? header.defaultSectionSize() : table.columnWidth(column));
    }
    WindowSettings settings;
    settings.beginGroup(columnsKey(table));
    settings.setValue("widths", widths);
    settings.setValue("sorted", withSorting ? header.sortIndicatorSection() : -1);
    settings.setValue("descending", header.sortIndicatorOrder() == Qt::DescendingOrder);
}

} // namespace topicscope
