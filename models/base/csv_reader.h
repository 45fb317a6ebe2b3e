#pragma once

#include "models/base/error.h"

#include <QIODevice>
#include <QStringList>

#include <functional>
#include <string>
#include <vector>

namespace topicscope {

namespace limits {
/// The maximum size of a line, or of a CSV row that spans several lines.
constexpr qint64 lineBytes = 64 << 20;
} // namespace limits

/// Visits each line from the device's current position, line ending included. `visit` returns false to stop.
Result<> readLines(QIODevice& text, const std::function<bool(std::string_view line, qint64 number)>& visit);

using CsvRow = std::vector<std::string>;

/// How a CSV file is laid out.
struct CsvShape {
    char separator = ',';
    /// The header's line number, or 0 if the file has no header.
    qint64 headerLine = 0;
    QStringList names;

    /// Detects the header: the widest of the first rows that names `column` or, if none does, simply the widest. The
    /// separator is the comma, semicolon, tab or bar that produces that row. Restores the device's position.
    static CsvShape find(QIODevice& text, const QString& column);

    /// Returns the indexes of the columns with that name, ignoring case.
    [[nodiscard]] QList<int> columnsNamed(const QString& name) const;
    /// Visits the rows below the header that are not empty. Each must have at least `cells` cells.
    Result<> readRows(QIODevice& text, size_t cells,
                      const std::function<Result<>(const CsvRow&, qint64 line)>& visit) const;
};

/// Compares names ignoring case, and treating spaces, hyphens and underscores as equal.
bool sameColumnName(QString first, QString second);

} // namespace topicscope
