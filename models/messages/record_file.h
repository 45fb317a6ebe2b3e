#pragma once

#include "models/messages/draft.h"

#include <QStringList>

#include <functional>

namespace topicscope {

enum class FileFormat { Lines, JsonLines, Csv };
inline const QStringList fileFormatNames{"lines", "jsonl", "csv"};

/// What the lines of Kafka's console producer may have besides a key and a value.
struct ConsoleSyntax {
    /// The text after the headers, which come first. If empty, lines have no headers.
    std::string headersEnd;
    std::string headerSeparator = ",";
    std::string headerNameSeparator = ":";
    /// A key, a value or a header's value that is this text is null.
    OwnedBytes nullMarker;
    /// Whether a line without a separator lacks that part, instead of being an error.
    bool lenient = false;
};

/// A file of records to import, and how to read it.
struct RecordFile {
    QString path;
    FileFormat format = FileFormat::Lines;
    /// For FileFormat::Lines: the text between a key and its value. If empty, records have no key.
    QString keySeparator;
    /// For CSV: the column names. They default to `key` and `value`.
    QString keyColumn;
    QString valueColumn;
    ConsoleSyntax console;

    /// Guesses from the file extension.
    static FileFormat guessFormat(const QString& path);

    /// Calls `visit` with each record and the fraction of the file read so far. Every error, including an error from
    /// `visit`, names its line. Returns notes on what was skipped.
    Result<QStringList> read(const std::function<Result<>(Draft&, double progress)>& visit) const;
};

} // namespace topicscope
