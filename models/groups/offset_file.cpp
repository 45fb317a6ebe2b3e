#include "models/groups/offset_file.h"

#include "models/base/bytes.h"
#include "models/base/csv_reader.h"
#include "models/base/files.h"

#include <QBuffer>

namespace topicscope {
namespace {

constexpr qint64 mostOffsetFileBytes = 64 << 20;

Result<> addOffsetRow(OffsetFile& offsets, const CsvRow& row, qint64 line)
{
    QStringList cells;
    std::ranges::transform(row, std::back_inserter(cells),
                           [](const std::string& cell) { return toText(cell).trimmed(); });
    while (cells.endsWith("")) {
        cells.removeLast();
    }
    bool isPartition = false;
    bool isOffset = false;
    const TopicPartition place{cells.value(cells.size() - 3), cells.value(cells.size() - 2).toInt(&isPartition)};
    const std::int64_t offset = cells.value(cells.size() - 1).toLongLong(&isOffset);
    // A title or a header may come first.
    if (cells.isEmpty() || (offsets.isEmpty() && !isPartition && !isOffset)) {
        return {};
    }
    if (cells.size() > 4 || place.topic.isEmpty() || !isPartition || !isOffset || place.partition < 0 || offset < 0) {
        return invalid(
            QString("Line %1 is not of the form topic,partition,offset or group,topic,partition,offset.").arg(line));
    }
    if (!offsets[cells.size() == 4 ? cells.front() : QString()].emplace(place, offset).second) {
        return invalid(
            QString("Line %1 names partition %2 of %3 again.").arg(line).arg(place.partition).arg(place.topic));
    }
    return {};
}

} // namespace

Result<OffsetFile> readOffsetFile(const QString& path)
{
    return readFile(path, mostOffsetFileBytes)
        .and_then(decodeText)
        .and_then([&](const QString& text) -> Result<OffsetFile> {
            QByteArray bytes = text.toUtf8();
            QBuffer buffer(&bytes);
            buffer.open(QIODevice::ReadOnly);
            OffsetFile offsets;
            const CsvShape shape{.separator = CsvShape::find(buffer, "offset").separator};
            const auto read = shape.readRows(buffer, 0, std::bind_front(addOffsetRow, std::ref(offsets)));
            if (!read || offsets.isEmpty()) {
                return invalid(path + ": " + (read ? "The file contains no offsets." : read.error().summary));
            }
            return offsets;
        });
}

QString offsetFileRow(const QString& group, const TopicPartition& place, std::int64_t offset)
{
    // Kafka's tool reads the file back, so a name must not get the apostrophe that guards a spreadsheet.
    const QString quoted =
        group.contains(',') || group.contains('"') ? '"' + QString(group).replace('"', "\"\"") + '"' : group;
    return (group.isEmpty() ? "" : quoted + ',') +
           QString("%1,%2,%3").arg(place.topic).arg(place.partition).arg(offset);
}

} // namespace topicscope
