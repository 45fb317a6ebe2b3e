#include "models/base/files.h"

#include "models/base/buffered_file.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QJsonDocument>
#include <QLocale>
#include <QLockFile>
#include <QStringDecoder>

namespace topicscope {

namespace {

Result<QByteArray> readAll(QFile& file, const QString& path, qint64 maxBytes)
{
    if (!file.isOpen()) {
        return fail(ErrorKind::Storage, QString("%1 cannot be read.").arg(path), file.errorString());
    }
    // A pipe has no size, so the limit is checked while reading too.
    QByteArray content;
    while (file.size() <= maxBytes && content.size() <= maxBytes) {
        const QByteArray block = file.read(1 << 20);
        if (file.error() != QFile::NoError) {
            return fail(ErrorKind::Storage, QString("%1 cannot be read.").arg(path), file.errorString());
        }
        if (block.isEmpty()) {
            return content;
        }
        content += block;
    }
    return fail(ErrorKind::InvalidInput,
                QString("%1 is larger than the limit of %2.").arg(path, QLocale::c().formattedDataSize(maxBytes, 0)));
}

} // namespace

QString stateFolder()
{
    // Qt 6.4's QStandardPaths has no location for state.
    const QString state = qEnvironmentVariable("XDG_STATE_HOME");
    return (state.isEmpty() ? QDir::homePath() + "/.local/state" : state) + "/topicscope";
}

Result<QByteArray> readFile(const QString& path, qint64 maxBytes)
{
    QFile file(path);
    std::ignore = file.open(QIODevice::ReadOnly);
    return readAll(file, path, maxBytes);
}

Result<QByteArray> readStandardInput(qint64 maxBytes)
{
    QFile file;
    std::ignore = file.open(stdin, QIODevice::ReadOnly);
    return readAll(file, "Standard input", maxBytes);
}

Failure unwritable(const QString& path, const QString& reason)
{
    return fail(ErrorKind::Storage, QString("%1 cannot be written.").arg(path), reason);
}

Failure unwritable(const QFileDevice& file)
{
    return unwritable(file.fileName(), file.errorString());
}

Result<> writeFile(const QString& path, const QByteArray& content)
{
    BufferedFile file(path);
    file.pending().assign(content.constData(), content.size());
    return file.commit();
}

Result<> whileLocked(const QString& path, const std::function<Result<>()>& change)
{
    QDir().mkpath(QFileInfo(path).absolutePath());
    QLockFile lock(path + ".lock");
    if (!lock.tryLock(1000)) {
        return fail(ErrorKind::Storage, QString("%1 cannot be changed.").arg(path),
                    lock.error() == QLockFile::LockFailedError ? "Another Topicscope is writing to it."
                                                               : "Its folder is not writable.");
    }
    return change();
}

Result<QString> decodeText(const QByteArray& bytes)
{
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8),
                           QStringConverter::Flag::Stateless);
    QString text = decoder(bytes);
    if (decoder.hasError()) {
        const auto line = QStringView(text).left(text.indexOf(QChar::ReplacementCharacter)).count(u'\n') + 1;
        return fail(ErrorKind::InvalidInput, QString("Line %1 is not UTF-8 text.").arg(line), {},
                    "Save the file as UTF-8.");
    }
    return text;
}

Result<QJsonObject> readJsonFile(const QString& path, qint64 maxBytes)
{
    const auto bytes = readFile(path, maxBytes);
    if (!bytes) {
        return Failure(bytes.error());
    }
    const auto text = decodeText(*bytes);
    if (!text) {
        return fail(ErrorKind::Storage, QString("%1 is damaged.").arg(path), text.error().summary, text.error().advice);
    }
    const QByteArray json = text->toUtf8();
    QJsonParseError error;
    QJsonObject content = QJsonDocument::fromJson(json, &error).object();
    if (error.error != QJsonParseError::NoError) {
        return fail(ErrorKind::Storage, QString("%1 is not valid JSON.").arg(path),
                    QString("Line %1: %2.").arg(json.left(error.offset).count('\n') + 1).arg(error.errorString()));
    }
    return content;
}

Result<QJsonObject> JsonFormat::read(const QString& path) const
{
    auto read = readJsonFile(path, maxBytes);
    if (!read) {
        return read;
    }
    const QJsonObject& content = *read;
    const int found = content.value("version").toInt();
    if (content.value("format") != name || found < 1) {
        return fail(ErrorKind::Storage, QString("%1 is not a %2 file.").arg(path, name),
                    QString(R"(It needs "format": "%1" and a "version" number.)").arg(name));
    }
    if (found > version) {
        return fail(ErrorKind::Storage, QString("%1 comes from a newer Topicscope.").arg(path),
                    QString("It has version %1, and this release reads up to %2.").arg(found).arg(version),
                    "Upgrade Topicscope to open it.");
    }
    return read;
}

Result<> JsonFormat::write(const QString& path, QJsonObject content) const
{
    content["format"] = name;
    content["version"] = version;
    const QByteArray json = QJsonDocument(content).toJson();
    if (json.size() > maxBytes) {
        return fail(
            ErrorKind::InvalidInput,
            QString("%1 would be larger than the limit of %2.").arg(path, QLocale::c().formattedDataSize(maxBytes, 0)));
    }
    return writeFile(path, json);
}

} // namespace topicscope
