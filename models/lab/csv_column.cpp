#include "models/lab/csv_column.h"

#include "models/base/csv_reader.h"

#include <QBuffer>

namespace topicscope {

Result<> readCsvColumn(const QByteArray& utf8, const QString& column,
                       const std::function<Result<>(std::string_view, qint64)>& visit)
{
    QBuffer text;
    text.setData(utf8);
    text.open(QIODevice::ReadOnly);
    const QString wanted = column.simplified();
    const int number = wanted.toInt();
    CsvShape shape = CsvShape::find(text, number > 0 ? QString() : wanted);
    const QList<int> matches = number > 0 ? QList<int>{number - 1} : shape.columnsNamed(wanted);
    if (number > 0) {
        shape.headerLine = 0;
    }
    if (matches.size() != 1) {
        QString problem;
        if (wanted.isEmpty()) {
            problem = "Name the column that holds the keys.";
        } else if (matches.isEmpty()) {
            problem = QString("No column is named '%1'.").arg(wanted);
        } else {
            problem = QString("Several columns are named '%1'.").arg(wanted);
        }
        return fail(ErrorKind::InvalidInput, problem, "The header seems to be: " + shape.names.join(", ").left(300),
                    "Give a header's name, or a column's number if the file has no header.");
    }
    const auto index = static_cast<size_t>(matches.front());
    return shape.readRows(text, index + 1, [&](const CsvRow& row, qint64 line) { return visit(row[index], line); });
}

} // namespace topicscope
