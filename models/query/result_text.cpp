#include "models/query/result_text.h"

#include "models/base/csv.h"
#include "models/formats/marks.h"

#include <QLocale>

namespace topicscope {

std::string plainText(const SqlValue& value)
{
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
        return std::to_string(*whole);
    }
    if (const auto* real = std::get_if<double>(&value)) {
        // JSON has no infinity, and this is how SQLite writes it.
        if (std::isinf(*real)) {
            return *real > 0 ? "9e999" : "-9e999";
        }
        const bool moderate = *real == 0 || (std::abs(*real) >= 1e-5 && std::abs(*real) < 1e16);
        return QString::number(*real, moderate ? 'f' : 'g', QLocale::FloatingPointShortest).toStdString();
    }
    if (const auto* blob = std::get_if<SqlBlob>(&value)) {
        return toHex(blob->bytes);
    }
    return std::holds_alternative<std::string>(value) ? std::get<std::string>(value) : "";
}

ResultLines::ResultLines(Layout layout, QStringList columns) : m_layout(layout), m_columns(std::move(columns))
{
    for (const QString& column : m_columns) {
        m_quotedColumns.push_back(Json::string(column.toStdString()).compact() + ':');
    }
}

std::string ResultLines::header() const
{
    std::string text;
    if (m_layout == Layout::Csv) {
        SqlRow names;
        names.reserve(m_columns.size());
        for (const QString& column : m_columns) {
            names.emplace_back(column.toStdString());
        }
        append(text, names);
    }
    return text;
}

void ResultLines::append(std::string& text, const SqlRow& row) const
{
    const bool json = m_layout == Layout::JsonLines;
    text += json ? "{" : "";
    for (size_t column = 0; column < row.size(); ++column) {
        text.append(column > 0 ? "," : "").append(json ? m_quotedColumns[column] : "");
        const SqlValue& value = row[column];
        const auto* string = std::get_if<std::string>(&value);
        const auto* blob = std::get_if<SqlBlob>(&value);
        if (string && json) {
            appendQuoted(text, *string);
        } else if (string) {
            // An empty cell is NULL.
            text += string->empty() ? "\"\"" : csvCell(toText(*string)).toStdString();
        } else if (blob && json) {
            text += bytesMark(blob->bytes).compact();
        } else {
            text += json && std::holds_alternative<std::monostate>(value) ? "null" : plainText(value);
        }
    }
    text += json ? "}\n" : "\n";
}

QuerySink ResultFile::sink()
{
    return {[this](const QStringList& columns) { m_file.pending() = m_lines.emplace(m_layout, columns).header(); },
            [this](const SqlRow& row) {
                m_lines->append(m_file.pending(), row);
                return m_file.flushIfFull().map([] { return true; });
            }};
}

} // namespace topicscope
