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
    /// For lines: what comes between a key and its value. Without it, records have no key.
    QString keySeparator;
    /// For CSV; `key` and `value` if empty.
    QString keyColumn;
    QString valueColumn;

    /// Goes by the file name's ending.
    static FileFormat guessFormat(const QString& path);

    /// Streams the records, with how much of the file is done. An error, also one of `visit`, names its line.
    /// Gives notes on what was passed over.
    Result<QStringList> read(const std::function<Result<>(Draft&, double progress)>& visit) const;
};

} // namespace topicscope
