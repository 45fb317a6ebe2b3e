#include "models/messages/record_file.h"

#include "models/base/bytes.h"
#include "models/base/files.h"
#include "models/base/format.h"
#include "models/messages/line_parser.h"
#include "models/messages/record_csv.h"

#include <QBuffer>
#include <QFile>
#include <QFileInfo>
#include <QStringConverter>

namespace topicscope {
namespace {

/// UTF-16 and UTF-32 files are converted in memory; UTF-8 ones are streamed.
constexpr qint64 mostWideBytes = 256 << 20;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

using Visit = std::function<Result<>(Result<Draft>, qint64 line)>;

Result<std::unique_ptr<QIODevice>> openText(const QString& path)
{
    auto file = std::make_unique<QFile>(path);
    if (!file->open(QIODevice::ReadOnly) || file->isSequential()) {
        return fail(ErrorKind::Storage, QString("%1 cannot be read.").arg(path),
                    file->isOpen() ? "It is not a regular file, so it cannot be checked before sending."
                                   : file->errorString());
    }
    const auto encoding = QStringConverter::encodingForData(file->peek(4));
    if (encoding.value_or(QStringConverter::Utf8) == QStringConverter::Utf8) {
        file->seek(encoding ? std::ssize(byteOrderMark) : 0);
        return file;
    }
    return readFile(path, mostWideBytes)
        .and_then(decodeText)
        .map([](const QString& text) -> std::unique_ptr<QIODevice> {
            auto buffer = std::make_unique<QBuffer>();
            buffer->setData(text.toUtf8());
            buffer->open(QIODevice::ReadOnly);
            return buffer;
        });
}

Result<QStringList> readByLine(const RecordFile& file, QIODevice& text, const Visit& visit)
{
    LineParser parser(file);
    Result<> outcome;
    const auto read = readLines(text, [&](std::string_view line, qint64 number) {
        if (auto draft = parser.parse(line)) {
            outcome = visit(std::move(*draft), number);
        }
        return outcome.has_value();
    });
    return (read ? outcome : read).and_then([&] { return parser.finish(); }).map([&] {
        const qint64 empty = parser.emptyLines();
        return parser.notes() +
               (empty > 0 ? QStringList{format::counted(empty, "empty line") + " skipped."} : QStringList());
    });
}

Result<QStringList> readCsv(const RecordFile& file, QIODevice& text, const Visit& visit)
{
    const CsvShape shape = CsvShape::find(text, file.valueColumn.isEmpty() ? "value" : file.valueColumn);
    return CsvRecordColumns::find(shape, file.keyColumn, file.valueColumn)
        .and_then([&](const CsvRecordColumns& columns) {
            const int version =
                shape.columnsNamed("value_form").isEmpty() ? -1 : shape.columnsNamed("version").value(0, -1);
            const auto visitRow = [&](const CsvRow& row, qint64 line) {
                const bool newer = version >= 0 && version < std::ssize(row) && borrowed(row[version]).toInt() > 1;
                return visit(
                    newer ? invalid("The record comes from a newer Topicscope.", "Upgrade Topicscope to import it.")
                          : columns.parse(row),
                    line);
            };
            return shape.readRows(text, columns.width(), visitRow).map([&] {
                return columns.unused().isEmpty()
                           ? QStringList()
                           : QStringList{"These columns are not imported: " + columns.unused().join(", ").left(300) +
                                         '.'};
            });
        });
}

} // namespace

FileFormat RecordFile::guessFormat(const QString& path)
{
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix == "csv" || suffix == "tsv") {
        return FileFormat::Csv;
    }
    if (suffix == "jsonl" || suffix == "ndjson") {
        return FileFormat::JsonLines;
    }
    return FileFormat::Lines;
}

Result<QStringList> RecordFile::read(const std::function<Result<>(Draft&, double)>& visit) const
{
    return openText(path).and_then([&](const std::unique_ptr<QIODevice>& text) {
        const auto size = static_cast<double>(text->size());
        const Visit visitLine = [&](Result<Draft> draft, qint64 line) {
            Result<> outcome = draft ? visit(*draft, static_cast<double>(text->pos()) / size) : Failure(draft.error());
            if (!outcome && outcome.error().kind != ErrorKind::Cancelled) {
                outcome.error().summary = QString("Line %1: %2").arg(line).arg(outcome.error().summary);
            }
            return outcome;
        };
        return format == FileFormat::Csv ? readCsv(*this, *text, visitLine) : readByLine(*this, *text, visitLine);
    });
}

} // namespace topicscope
