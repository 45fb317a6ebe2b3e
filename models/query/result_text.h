#pragma once

#include "models/base/buffered_file.h"
#include "models/query/query.h"

namespace topicscope {

/// A number with all its digits, a text as it is, bytes in hex, and NULL as nothing.
std::string plainText(const SqlValue& value);

/// Writes a query's rows as lines.
class ResultLines {
public:
    enum class Layout { JsonLines, Csv };

    ResultLines(Layout layout, QStringList columns);

    /// Empty for JSON Lines.
    [[nodiscard]] std::string header() const;
    void append(std::string& text, const SqlRow& row) const;

private:
    Layout m_layout;
    QStringList m_columns;
    std::vector<std::string> m_quotedColumns;
};

/// Writes a query's rows to a file as they come. The file appears, or is replaced, only on `commit`.
class ResultFile {
public:
    ResultFile(const QString& path, ResultLines::Layout layout) : m_file(path), m_layout(layout) {}

    /// Must not outlive the file.
    [[nodiscard]] QuerySink sink();
    Result<> commit() { return m_file.commit(); }

private:
    BufferedFile m_file;
    ResultLines::Layout m_layout;
    std::optional<ResultLines> m_lines;
};

} // namespace topicscope
