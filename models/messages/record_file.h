#pragma once

#include "models/messages/draft.h"

#include <QStringList>

#include <functional>

namespace topicscope {

enum class FileFormat { Lines, JsonLines, Csv };
inline const QStringList fileFormatNames{"lines", "jsonl", "csv"};

/// A file of records to import, and how to read it.
struct RecordFile {
    QString path;
    FileFormat format = FileFormat::Lines;
    /// For FileFormat::Lines: the text between a key and its value. If empty, records have no key.
    QString keySeparator;
    /// For CSV: the column names. They default to `key` and `value`.
    QString keyColumn;
    QString valueColumn;

    /// Guesses from the file extension.
    static FileFormat guessFormat(const QString& path);

    /// Calls `visit` with each record and the fraction of the file read so far. Every error, including an error from
    /// `visit`, names its line. Returns notes on what was skipped.
    Result<QStringList> read(const std::function<Result<>(Draft&, double progress)>& visit) const;
};

} // namespace topicscope
