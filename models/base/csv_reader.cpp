#include "models/base/csv_reader.h"

#include "models/base/format.h"

#include <QScopeGuard>

#include <csv.h>

#include <algorithm>

namespace topicscope {
namespace {

constexpr int headerSearchRows = 50;
constexpr size_t mostColumns = 16'384;

Failure tooLong(qint64 line)
{
    return fail(ErrorKind::InvalidInput,
                QString("Line %1 is longer than the limit of %2 MiB.").arg(line).arg(limits::lineBytes >> 20));
}

/// Feeds libcsv one line at a time, to know each row's line number. `visit` returns false to stop.
Result<> parseRows(QIODevice& text, char separator, const std::function<bool(const CsvRow&, qint64 line)>& visit)
{
    struct State {
        CsvRow row;
        bool complete = false;
    } state;
    const auto addCell = [](void* cell, size_t size, void* data) {
        if (CsvRow& row = static_cast<State*>(data)->row; row.size() <= mostColumns) {
            row.emplace_back(size > 0 ? static_cast<const char*>(cell) : "", size);
        }
    };
    const auto endRow = [](int, void* data) { static_cast<State*>(data)->complete = true; };
    csv_parser parser{};
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    const auto release = qScopeGuard([&parser] { csv_free(&parser); });
    csv_set_delim(&parser, separator);
    csv_set_space_func(&parser, [](unsigned char) { return 0; });
    // libcsv grows its buffer by this step, so a small step makes parsing a long cell quadratic.
    csv_set_blk_size(&parser, 1 << 20);

    qint64 rowLine = 1;
    qint64 rowBytes = 0;
    Result<> outcome;
    bool wanted = true;
    const auto take = [&](bool parsed, qint64 line) {
        if (!parsed) {
            outcome = fail(ErrorKind::InvalidInput, QString("Line %1 has a stray or unclosed quote.").arg(rowLine), {},
                           "If a cell contains a quote, double that quote and enclose the cell in quotes.");
        } else if (state.row.size() > mostColumns) {
            outcome =
                fail(ErrorKind::InvalidInput, QString("Line %1 has more than %2 cells.").arg(rowLine).arg(mostColumns));
        } else if (rowBytes > limits::lineBytes) {
            outcome = tooLong(rowLine);
        } else if (std::exchange(state.complete, false)) {
            wanted = std::ranges::all_of(state.row, &std::string::empty) || visit(state.row, rowLine);
            state.row.clear();
            rowLine = line + 1;
            rowBytes = 0;
        }
        return wanted && outcome.has_value();
    };
    auto read = readLines(text, [&](std::string_view line, qint64 number) {
        rowBytes += std::ssize(line);
        return take(csv_parse(&parser, line.data(), line.size(), addCell, endRow, &state) == line.size(), number);
    });
    if (!read) {
        return read;
    }
    if (wanted && outcome) {
        take(csv_fini(&parser, addCell, endRow, &state) == 0, 0);
    }
    return outcome;
}

} // namespace

Result<> readLines(QIODevice& text, const std::function<bool(std::string_view, qint64)>& visit)
{
    std::string pending;
    size_t searched = 0;
    for (qint64 number = 1;;) {
        const QByteArray block = text.read(1 << 18);
        if (block.isEmpty() && !text.atEnd()) {
            return fail(ErrorKind::Storage, "The file cannot be read.", text.errorString());
        }
        pending.append(block.constData(), block.size());
        size_t start = 0;
        // The last byte waits for the next block, as it may be the first half of a CRLF.
        for (; searched + (block.isEmpty() ? 0 : 1) < pending.size(); ++searched) {
            const char byte = pending[searched];
            if (byte == '\n' || (byte == '\r' && pending[searched + 1] != '\n') || searched + 1 == pending.size()) {
                if (!visit(std::string_view(pending).substr(start, searched + 1 - start), number++)) {
                    return {};
                }
                start = searched + 1;
            }
        }
        if (block.isEmpty()) {
            return {};
        }
        pending.erase(0, start);
        searched -= start;
        if (std::ssize(pending) > limits::lineBytes) {
            return tooLong(number);
        }
    }
}

CsvShape CsvShape::find(QIODevice& text, const QString& column)
{
    const qint64 start = text.pos();
    const auto score = [&](const CsvShape& shape) {
        return std::pair(!shape.columnsNamed(column).isEmpty(), shape.names.size());
    };
    CsvShape best;
    for (const char separator : {',', ';', '\t', '|'}) {
        int seen = 0;
        // A wrong separator may cause quoting errors. Real errors are reported later, when the file is read.
        std::ignore = parseRows(text, separator, [&](const CsvRow& row, qint64 line) {
            CsvShape shape{separator, line};
            for (const std::string& cell : row) {
                shape.names.append(QString::fromStdString(cell).simplified());
            }
            const auto [found, width] = score(shape);
            if (std::pair(found, width) > score(best)) {
                best = shape;
            }
            // A lone cell that matches may be a title; a wider row is the header.
            return ++seen < headerSearchRows && !(found && width > 1);
        });
        text.seek(start);
    }
    return best;
}

bool sameColumnName(QString first, QString second)
{
    for (QString* name : {&first, &second}) {
        name->replace(' ', '_').replace('-', '_');
    }
    return first.compare(second, Qt::CaseInsensitive) == 0;
}

QList<int> CsvShape::columnsNamed(const QString& name) const
{
    QList<int> columns;
    for (int column = 0; column < names.size() && !name.isEmpty(); ++column) {
        if (sameColumnName(names[column], name)) {
            columns.append(column);
        }
    }
    return columns;
}

Result<> CsvShape::readRows(QIODevice& text, size_t cells,
                            const std::function<Result<>(const CsvRow&, qint64)>& visit) const
{
    Result<> visited;
    const auto parsed = parseRows(text, separator, [&](const CsvRow& row, qint64 line) {
        const bool blank = row.size() == 1 && names.size() > 1 && row[0].find_first_not_of(" \t") == std::string::npos;
        if (line <= headerLine || blank) {
            return true;
        }
        const auto beyondHeader = row.begin() + std::min<qsizetype>(std::ssize(row), names.size());
        if (row.size() < cells ||
            (headerLine > 0 && !std::all_of(beyondHeader, row.end(), std::mem_fn(&std::string::empty)))) {
            visited = fail(ErrorKind::InvalidInput,
                           QString("Line %1 has %2 where %3 are expected.")
                               .arg(line)
                               .arg(format::counted(std::ssize(row), "cell"))
                               .arg(std::max<size_t>(names.size(), cells)),
                           {}, "Remove the line, or put quotes round a cell that holds the separator.");
        } else {
            visited = visit(row, line);
        }
        return visited.has_value();
    });
    return parsed ? visited : parsed;
}

} // namespace topicscope
