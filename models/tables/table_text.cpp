#include "models/tables/table_text.h"

#include "models/base/csv.h"
#include "models/tables/row_table.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

constexpr int header = -1;

QString textAt(const QAbstractItemModel& table, int row, int column)
{
    if (row == header) {
        return table.headerData(column, Qt::Horizontal).toString().replace('\n', ' ');
    }
    const QVariant full = table.index(row, column).data(FullTextRole);
    return (full.isValid() ? full : table.index(row, column).data()).toString();
}

QByteArray csvCellAt(const QAbstractItemModel& table, int row, int column)
{
    static const QRegularExpression mark("^[▲●✖✔] ");
    const bool toned = row != header && table.index(row, column).data(ToneRole).toInt() > static_cast<int>(Tone::Muted);
    const QString text = toned ? textAt(table, row, column).remove(mark) : textAt(table, row, column);
    // A name such as 007 stays as it is.
    const bool names = table.headerData(column, Qt::Horizontal, Qt::TextAlignmentRole).toInt() & Qt::AlignLeft;
    const QString number = names ? QString() : format::plainNumber(text);
    if (text == format::unknown) {
        return {};
    }
    return number.isEmpty() ? csvCell(text) : number.toUtf8();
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
            if (!table.headerData(column, Qt::Horizontal, SparklineRole).toBool()) {
                cells.append(csvCellAt(table, row, column));
            }
        }
        csv += cells.join(',') + '\n';
    }
    return csv;
}

} // namespace topicscope
