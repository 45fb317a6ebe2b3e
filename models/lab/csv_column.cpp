#include "models/lab/csv_column.h"

#include <QScopeGuard>
#include <QStringList>

#include <csv.h>

#include <algorithm>
#include <string>
#include <vector>

namespace topicscope {
namespace {

constexpr int headerSearchRows = 50;
constexpr size_t mostColumns = 16'384;

using Row = std::vector<std::string>;

/// Gives libcsv a line at a time, to know each row's line. `visit` returns whether to go on.
Result<> readRows(std::string_view text, char separator, const std::function<bool(const Row&, qint64 line)>& visit)
{
    struct State {
        Row row;
        bool complete = false;
    } state;
    const auto addCell = [](void* cell, size_t size, void* data) {
        if (Row& row = static_cast<State*>(data)->row; row.size() <= mostColumns) {
            row.emplace_back(size > 0 ? static_cast<const char*>(cell) : "", size);
        }
    };
    const auto endRow = [](int, void* data) { static_cast<State*>(data)->complete = true; };

    csv_parser parser{};
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    const auto release = qScopeGuard([&parser] { csv_free(&parser); });
    csv_set_delim(&parser, separator);
    csv_set_space_func(&parser, [](unsigned char) { return 0; });
    // libcsv grows its buffer by this step, so a small one makes a long cell quadratic.
    csv_set_blk_size(&parser, 1 << 20);

    for (qint64 line = 1, rowLine = 1; !text.empty();) {
        const std::string_view piece = text.substr(0, std::min(text.find_first_of("\r\n"), text.size() - 1) + 1);
        text.remove_prefix(piece.size());
        if (csv_parse(&parser, piece.data(), piece.size(), addCell, endRow, &state) != piece.size() ||
            (text.empty() && csv_fini(&parser, addCell, endRow, &state) != 0)) {
            return fail(ErrorKind::InvalidInput, QString("Line %1 has a stray or unclosed quote.").arg(rowLine), {},
                        "Put a cell that holds a quote in quotes, and write the quote twice.");
        }
        if (state.row.size() > mostColumns) {
            return fail(ErrorKind::InvalidInput,
                        QString("Line %1 has more than %2 cells.").arg(rowLine).arg(mostColumns));
        }
        line += piece.ends_with('\r') && text.starts_with('\n') ? 0 : 1;
        if (std::exchange(state.complete, false)) {
            if (!std::ranges::all_of(state.row, &std::string::empty) && !visit(state.row, rowLine)) {
                break;
            }
            state.row.clear();
            rowLine = line;
        }
    }
    return {};
}

struct Shape {
    char separator = ',';
    /// 0 without a header.
    qint64 headerLine = 0;
    QStringList names;
    QList<int> matches;
};

/// The widest early row that names the column or, if none does, simply the widest.
Shape findShape(std::string_view text, const QString& column)
{
    Shape best;
    for (const char separator : {',', ';', '\t', '|'}) {
        int seen = 0;
        // A wrong separator may trip over quotes; the right one's errors come up when the file is read.
        std::ignore = readRows(text, separator, [&](const Row& row, qint64 line) {
            Shape shape{separator, line};
            for (const std::string& cell : row) {
                shape.names.append(QString::fromStdString(cell).simplified());
                if (!column.isEmpty() && shape.names.back().compare(column, Qt::CaseInsensitive) == 0) {
                    shape.matches.append(static_cast<int>(shape.names.size()) - 1);
                }
            }
            const bool found = !shape.matches.isEmpty();
            if (std::pair(found, shape.names.size()) > std::pair(!best.matches.isEmpty(), best.names.size())) {
                best = shape;
            }
            // A lone cell that matches may be a title; a wider row is the header.
            return ++seen < headerSearchRows && !(found && row.size() > 1);
        });
    }
    return best;
}

} // namespace

Result<> readCsvColumn(const QByteArray& utf8, const QString& column,
                       const std::function<Result<>(std::string_view, qint64)>& visit)
{
    const std::string_view text(utf8.constData(), utf8.size());
    const QString wanted = column.simplified();
    Shape shape = findShape(text, wanted.toInt() > 0 ? QString() : wanted);
    if (wanted.toInt() > 0) {
        shape.headerLine = 0;
        shape.matches = {wanted.toInt() - 1};
    }
    if (shape.matches.size() != 1) {
        const QString problem = wanted.isEmpty()          ? "Name the column that holds the keys."
                                : shape.matches.isEmpty() ? QString("No column is named '%1'.").arg(wanted)
                                                          : QString("Several columns are named '%1'.").arg(wanted);
        return fail(ErrorKind::InvalidInput, problem, "The header seems to be: " + shape.names.join(", ").left(300),
                    "Give a header's name, or a column's number if the file has no header.");
    }

    const auto index = static_cast<size_t>(shape.matches.front());
    Result<> visited;
    const auto parsed = readRows(text, shape.separator, [&](const Row& row, qint64 line) {
        if (line <= shape.headerLine) {
            return true;
        }
        const auto beyondHeader = row.begin() + std::min<qsizetype>(std::ssize(row), shape.names.size());
        if (index >= row.size() ||
            (shape.headerLine > 0 && !std::all_of(beyondHeader, row.end(), std::mem_fn(&std::string::empty)))) {
            visited = fail(ErrorKind::InvalidInput,
                           QString("Line %1 has %2 cells where %3 are expected.")
                               .arg(line)
                               .arg(row.size())
                               .arg(std::max<size_t>(shape.names.size(), index + 1)),
                           {}, "Remove the line, or put quotes round a cell that holds the separator.");
        } else {
            visited = visit(row[index], line);
        }
        return visited.has_value();
    });
    return parsed ? visited : parsed;
}

} // namespace topicscope
