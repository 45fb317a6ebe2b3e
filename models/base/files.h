#pragma once

#include "models/base/error.h"

#include <QByteArray>
#include <QJsonObject>

#include <functional>

/// Reading and writing the user's files, with errors that name the file.
namespace topicscope {

/// For what the program records, as against what the user sets.
QString stateFolder();

Result<QByteArray> readFile(const QString& path, qint64 maxBytes);
Result<QByteArray> readStandardInput(qint64 maxBytes);
/// Replaces the file only once all of the content is written.
Result<> writeFile(const QString& path, const QByteArray& content);

/// Runs a change of the file while no other Topicscope makes one. Creates its folder.
Result<> whileLocked(const QString& path, const std::function<Result<>()>& change);
/// UTF-8, or the UTF-16 or UTF-32 that a byte order mark announces. The mark is dropped.
Result<QString> decodeText(const QByteArray& bytes);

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
