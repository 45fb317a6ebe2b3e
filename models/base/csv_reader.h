#pragma once

#include "models/base/error.h"

#include <QIODevice>
#include <QStringList>

#include <functional>
#include <string>
#include <vector>

namespace topicscope {

namespace limits {
/// Of a line, or of a CSV row that spans several.
constexpr qint64 lineBytes = 64 << 20;
} // namespace limits

/// Visits each line from the device's position on, with its ending. `visit` returns whether to go on.
Result<> readLines(QIODevice& text, const std::function<bool(std::string_view line, qint64 number)>& visit);

using CsvRow = std::vector<std::string>;

/// How a CSV file is laid out.
struct CsvShape {
    char separator = ',';
    /// 0 without a header.
    qint64 headerLine = 0;
    QStringList names;

    /// The widest early row that names the column or, if none does, simply the widest. The separator is the comma,
    /// semicolon, tab or bar that gives that row. Leaves the device's position as it was.
    static CsvShape find(QIODevice& text, const QString& column);

    /// The columns of that name, in any letter case.
    [[nodiscard]] QList<int> columnsNamed(const QString& name) const;
    /// Visits the rows below the header that are not empty. Each must have at least `cells` cells.
    Result<> readRows(QIODevice& text, size_t cells,
                      const std::function<Result<>(const CsvRow&, qint64 line)>& visit) const;
};

/// Whatever the letter case, and whether spaces, hyphens or underscores part the words.
bool sameColumnName(QString first, QString second);

} // namespace topicscope
