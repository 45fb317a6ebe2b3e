#pragma once

#include "models/base/error.h"

#include <QByteArray>
#include <QFileDevice>
#include <QJsonObject>

#include <functional>

/// Reading and writing the user's files, with errors that name the file.
namespace topicscope {

/// The folder for state that the program records, as opposed to the user's settings.
QString stateFolder();

Result<QByteArray> readFile(const QString& path, qint64 maxBytes);
Result<QByteArray> readStandardInput(qint64 maxBytes);
/// The error for a file that could not be opened or written.
Failure unwritable(const QString& path, const QString& reason);
Failure unwritable(const QFileDevice& file);
/// Replaces the file only once all of the content is written.
Result<> writeFile(const QString& path, const QByteArray& content);

/// Calls `change` while holding the file's lock against other Topicscope processes. Creates the file's folder.
Result<> whileLocked(const QString& path, const std::function<Result<>()>& change);
/// Decodes UTF-8, or UTF-16 or UTF-32 if a byte order mark says so. The mark is dropped.
Result<QString> decodeText(const QByteArray& bytes);

/// Reads a file that holds one JSON object, with or without a byte order mark.
Result<QJsonObject> readJsonFile(const QString& path, qint64 maxBytes);

/// A JSON file whose "format" and "version" fields say what it is.
struct JsonFormat {
    QString name;
    int version = 1;
    qint64 maxBytes = 0;

    /// Refuses another format and a newer version.
    [[nodiscard]] Result<QJsonObject> read(const QString& path) const;
    [[nodiscard]] Result<> write(const QString& path, QJsonObject content) const;
};

} // namespace topicscope
