#include "models/tables/table_text.h"

#include "models/tables/csv.h"
#include "models/tables/row_table.h"

namespace topicscope {
namespace {

constexpr int header = -1;

QString textAt(const QAbstractItemModel& table, int row, int column)
{
    if (row == header) {
        return table.headerData(column, Qt::Horizontal).toString();
    }
    const QVariant full = table.index(row, column).data(FullTextRole);
    return (full.isValid() ? full : table.index(row, column).data()).toString();
}

QByteArray csvFigure(const QString& text)
{
    const QString plain = format::plainNumber(text);
    return text == format::unknown ? QByteArray() : plain.isEmpty() ? csvCell(text) : plain.toUtf8();
}

} // namespace

QString tabbedRows(const QAbstractItemModel& table, const std::vector<int>& rows, bool withHeader)
{
    QStringList lines;
    const auto addLine = [&](int row) {
        QStringList cells;
        for (int column = 0; column < table.columnCount(); ++column) {
            QString text = textAt(table, row, column).replace('\t', ' ').replace('\n', ' ').replace('\r', ' ');
            cells.append(format::plainNumber(text).isEmpty() ? spreadsheetText(text) : text);
        }
        lines.append(cells.join('\t'));
    };
    if (withHeader) {
        addLine(header);
    }
    std::ranges::for_each(rows, addLine);
    return lines.join('\n');
}

QByteArray tableCsv(const QAbstractItemModel& table)
{
    QByteArray csv;
    for (int row = header; row < table.rowCount(); ++row) {
        QByteArrayList cells;
        for (int column = 0; column < table.columnCount(); ++column) {
            if (table.headerData(column, Qt::Horizontal, SparklineRole).toBool()) {
                continue;
            }
            // A name such as 007 stays as it is.
            const bool figures =
                !(table.headerData(column, Qt::Horizontal, Qt::TextAlignmentRole).toInt() & Qt::AlignLeft);
            const QString text = textAt(table, row, column);
            cells.append(figures ? csvFigure(text) : csvCell(text));
        }
        csv += cells.join(',') + '\n';
    }
    return csv;
}

} // namespace topicscope
