#include "models/query/row_maker.h"

#include "models/formats/marks.h"

#include <bit>

namespace topicscope::sql {

void RowBatch::add(const Datum& datum)
{
    std::int64_t content = datum.type == SQLITE_FLOAT ? std::bit_cast<std::int64_t>(datum.real) : datum.whole;
    if (datum.type == SQLITE_TEXT || datum.type == SQLITE_BLOB) {
        content = std::ssize(m_bytes);
        m_bytes += datum.bytes;
    }
    m_cells.push_back({datum.type, static_cast<std::uint32_t>(datum.bytes.size()), content});
}

Datum RowBatch::cell(size_t index) const
{
    const auto& [type, size, content] = m_cells[index];
    return {type, content, std::bit_cast<double>(content),
            size > 0 ? std::string_view(m_bytes).substr(content, size) : std::string_view()};
}

void RowMaker::Content::open()
{
    if (!std::exchange(opened, true)) {
        picker.open(datum.type == SQLITE_TEXT ? datum.bytes : "");
    }
}

RowMaker::RowMaker(const Columns& columns, ColumnSet used, const Masks& masks) : m_columns(columns), m_masks(masks)
{
    for (int column = 0; column < columns.count(); ++column) {
        if (hasColumn(used, column)) {
            m_used.push_back(column);
        }
    }
}

void RowMaker::addRow(const RecordView& record, const Codecs& codecs, RowBatch& batch)
{
    for (Content& content : m_contents) {
        content.loaded = content.opened = false;
    }
    for (const int column : m_used) {
        batch.add(datumOf(column, record, codecs));
    }
    batch.endRow();
    if (Content& value = m_contents[ValueColumn - KeyColumn]; m_columns.valueIsPickedFrom && value.loaded) {
        value.open();
    }
    if (const Content& value = m_contents[ValueColumn - KeyColumn];
        value.opened && !value.picker.valid() && value.datum.type == SQLITE_TEXT) {
        const QString named = m_notJson == 0 ? codecs.value->unusedSchemaId(*record.value, record) : QString();
        noteUnreadable(m_notJson, record, named.isEmpty() ? QString() : "Its value " + named);
    }
}

void RowMaker::account(TopicRead& read) const
{
    read.undecoded = m_undecoded;
    read.notJson = m_notJson;
    read.firstUnreadable = m_firstUnreadable;
}

void RowMaker::noteUnreadable(std::int64_t& count, const RecordView& record, const QString& cause)
{
    ++count;
    if (m_firstUnreadable.isEmpty()) {
        m_firstUnreadable = QString("partition %1, %2. %3")
                                .arg(QString::number(record.partition), placeText(record.offset, record.id), cause)
                                .trimmed();
    }
}

void RowMaker::load(Content& content, Part part, const RecordView& record, const Codec& codec)
{
    const Bytes& bytes = part == Part::Key ? record.key : record.value;
    if (auto masked = m_masks.empty() ? std::nullopt : m_masks.replacement(part, record, codec, Masks::Code::Long)) {
        content.datum = Datum::ofText(content.storage = std::move(*masked));
    } else if (!bytes || codec.isLiteral(*bytes, record)) {
        content.datum = bytes ? Datum::ofText(*bytes) : Datum();
    } else if (auto decoded = codec.decode(*bytes, record); decoded && !decoded->hex) {
        content.datum = Datum::ofText(content.storage = std::move(decoded->text));
    } else {
        content.datum = {.type = SQLITE_BLOB, .bytes = *bytes};
        noteUnreadable(m_undecoded, record, decoded ? QString() : decoded.error().summary);
    }
}

void RowMaker::loadHeaders(Content& content, const RecordView& record) const
{
    Json headers = Json::object({});
    for (const HeaderView& header : record.headers) {
        const OwnedBytes masked = m_masks.replacement(header, Masks::Code::Long);
        const Bytes value = masked ? Bytes(*masked) : header.value;
        headers.add(shownKey(header.name), value ? textOrMark(*value) : Json());
    }
    content.datum = Datum::ofText(content.storage = headers.compact());
}

RowMaker::Content& RowMaker::contentOf(FixedColumn source, const RecordView& record, const Codecs& codecs)
{
    Content& content = m_contents.at(source - KeyColumn);
    if (std::exchange(content.loaded, true)) {
        return content;
    }
    if (source == HeadersColumn) {
        loadHeaders(content, record);
    } else if (source == KeyColumn) {
        load(content, Part::Key, record, *codecs.key);
    } else {
        load(content, Part::Value, record, *codecs.value);
    }
    return content;
}

Datum RowMaker::datumOf(int column, const RecordView& record, const Codecs& codecs)
{
    const auto timeOrNull = [](std::int64_t ms) { return ms < 0 ? Datum() : Datum::ofNumber(ms); };
    switch (column) {
    case PartitionColumn:
        return Datum::ofNumber(record.partition);
    case OffsetColumn:
        return Datum::ofNumber(record.offset);
    case TimestampColumn:
        return timeOrNull(record.timestamp);
    case SizeColumn:
        return Datum::ofNumber(static_cast<std::int64_t>(record.size()));
    case MessageIdColumn:
        return record.id.valid() ? Datum::ofText(m_messageId = record.id.text().toStdString()) : Datum();
    case EventTimeColumn:
        return timeOrNull(record.eventTime);
    case KeyColumn:
    case ValueColumn:
    case HeadersColumn: {
        Datum datum = contentOf(static_cast<FixedColumn>(column), record, codecs).datum;
        // SQLite's functions on text end at a NUL.
        if (datum.type == SQLITE_TEXT && (datum.bytes.find('\0') != std::string_view::npos || !isUtf8(datum.bytes))) {
            datum.type = SQLITE_BLOB;
        }
        return datum;
    }
    default:
        break;
    }
    const FieldColumn& field = m_columns.fields[column - FirstFieldColumn];
    Content& content = contentOf(field.source, record, codecs);
    content.open();
    const auto picked = field.path.pickFrom(content.picker);
    return field.asText ? Datum::ofJsonAsText(picked) : Datum::ofJson(picked);
}

} // namespace topicscope::sql
