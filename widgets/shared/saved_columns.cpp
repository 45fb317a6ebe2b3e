#include "widgets/shared/saved_columns.h"

#include "models/tables/table_text.h"
#include "widgets/shared/window_settings.h"

#include <QHeaderView>
#include <QTableView>

namespace topicscope {
namespace {

/// What renamed columns were called in 0.1.0, whose settings still hold for them.
const QHash<QString, QString> formerTitles{
    {"Backlog entries", "Backlog"}, {"% of topic", "Of topic"},
    {"Size share", "Of broker"},    {"Resource type", "On"},
    {"What it allows", "May"},      {"Item", "What"},
    {"Takes effect", "Changes"},    {"Description or error", "The worker says"},
    {"Compared with", "Against"},   {"Matches Java", "Agreement"},
};

QStringList titlesOf(const QTableView& table)
{
    return tabbedRows(*table.model(), {}, true).split('\t');
}

/// The key includes a checksum of the column titles, as a table's columns differ between back ends.
QString columnsKey(const QTableView& table, const QStringList& titles)
{
    return QString("columns/%1-%2").arg(table.objectName()).arg(qChecksum(titles.join('\t').toUtf8()));
}

struct SavedColumns {
    QString key;
    /// A column that the table has gained since the settings were saved.
    std::optional<int> added;
};

SavedColumns findSaved(const QTableView& table, const QSettings& settings)
{
    const QStringList present = titlesOf(table);
    QStringList former = present;
    for (QString& title : former) {
        title = formerTitles.value(title, title);
    }
    for (int added = -1; added < present.size(); ++added) {
        for (QStringList titles : {present, former}) {
            if (added >= 0) {
                titles.removeAt(added);
            }
            if (const QString key = columnsKey(table, titles); settings.contains(key + "/sorted")) {
                return {key, added < 0 ? std::nullopt : std::optional(added)};
            }
        }
    }
    return {columnsKey(table, present)};
}

} // namespace

bool restoreColumns(QTableView& table)
{
    WindowSettings settings;
    const QHeaderView& header = *table.horizontalHeader();
    const int count = table.model()->columnCount();
    const auto [key, added] = findSaved(table, settings);
    settings.beginGroup(key);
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
    settings.beginGroup(columnsKey(table, titlesOf(table)));
    settings.setValue("widths", widths);
    settings.setValue("sorted", withSorting ? header.sortIndicatorSection() : -1);
    settings.setValue("descending", header.sortIndicatorOrder() == Qt::DescendingOrder);
}

} // namespace topicscope
