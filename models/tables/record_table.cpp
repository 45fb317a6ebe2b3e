#include "models/tables/record_table.h"

#include "models/base/bytes.h"
#include "models/messages/scan_request.h"
#include "models/tables/record_order.h"

#include <QDateTime>
#include <QLocale>

namespace topicscope {
namespace {

/// More cells than fit on any screen.
constexpr size_t mostAwaitedPreviews = 2000;

/// Returns a row's size in memory, including allocator overhead.
qint64 footprint(const Record& record)
{
    constexpr size_t perAllocation = 24;
    const size_t bytes = sizeof(Record) + sizeof(RecordTable::Row) + record.size() + 3 * perAllocation +
                         record.headers.size() * (sizeof(Header) + 2 * perAllocation);
    return static_cast<qint64>(bytes);
}

int alignment(int section)
{
    const bool number = section == RecordTable::PartitionSection || section == RecordTable::OffsetSection;
    return (Qt::AlignVCenter | (number ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

/// The time of day for today, the month and day too for this year, and else the date.
QString briefTime(qint64 ms, Qt::TimeSpec zone)
{
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(ms).toTimeSpec(zone);
    const QDate today = QDateTime::currentDateTime().toTimeSpec(zone).date();
    if (time.date() == today) {
        return time.toString("HH:mm:ss.zzz");
    }
    return QLocale::c().toString(time, time.date().year() == today.year() ? "d MMM HH:mm" : "yyyy-MM-dd");
}

/// Freeing a million records takes long enough to be seen.
void discard(std::deque<RecordTable::Row>& rows)
{
    if (!rows.empty()) {
        runInBackground(
            [gone = std::make_shared<std::deque<RecordTable::Row>>(std::exchange(rows, {}))] { gone->clear(); });
    }
}

} // namespace

RecordTable::RecordTable(RecordCap cap, bool messageIds) : m_cap(cap), m_messageIds(messageIds)
{
    m_painted.setSingleShot(true);
    m_painted.callOnTimeout(this, &RecordTable::decodeAwaited);
}

RecordTable::~RecordTable()
{
    discard(m_rows);
}

void RecordTable::clear()
{
    m_sorting.cancel();
    beginResetModel();
    discard(m_rows);
    forgetPreviews();
    m_codecs.clear();
    m_bytes = m_dropped = 0;
    endResetModel();
}

void RecordTable::append(std::vector<Row> rows)
{
    if (rows.empty()) {
        return;
    }
    m_sorting.cancel();
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(rows.size()) - 1);
    for (Row& row : rows) {
        m_bytes += footprint(*row);
        m_rows.push_back(std::move(row));
    }
    endInsertRows();
    int excess = 0;
    while (rowCount() - excess > m_cap.rows || m_bytes > m_cap.bytes) {
        m_bytes -= footprint(*m_rows[excess++]);
    }
    if (excess > 0) {
        beginRemoveRows({}, 0, excess - 1);
        m_rows.erase(m_rows.begin(), m_rows.begin() + excess);
        m_previews.clear();
        m_dropped += excess;
        endRemoveRows();
    }
}

void RecordTable::setZone(Qt::TimeSpec zone)
{
    m_zone = zone;
    emit headerDataChanged(Qt::Horizontal, TimeSection, TimeSection);
    if (!m_rows.empty()) {
        emit dataChanged(index(0, TimeSection), index(rowCount() - 1, TimeSection));
    }
}

void RecordTable::setCompact(bool compact)
{
    if (std::exchange(m_compact, compact) != compact) {
        setZone(m_zone);
    }
}

void RecordTable::addField(const RecordField& field)
{
    beginInsertColumns({}, columnCount() - 1, columnCount() - 1);
    m_fields.push_back(field);
    forgetPreviews();
    endInsertColumns();
}

void RecordTable::removeField(const RecordField& field)
{
    if (const auto found = std::ranges::find(m_fields, field); found != m_fields.end()) {
        const int section = ValueSection + static_cast<int>(found - m_fields.begin());
        beginRemoveColumns({}, section, section);
        m_fields.erase(found);
        forgetPreviews();
        endRemoveColumns();
    }
}

void RecordTable::setMasks(const Masks& masks)
{
    m_masks = masks;
    forgetPreviews();
    announceContent();
}

void RecordTable::forgetPreviews()
{
    m_decoding.cancel();
    m_awaited.clear();
    m_previews.clear();
}

void RecordTable::announceContent()
{
    if (!m_rows.empty()) {
        emit dataChanged(index(0, KeySection), index(rowCount() - 1, columnCount() - 1));
    }
}

RecordContentColumn RecordTable::contentColumn(int section) const
{
    return {section == KeySection ? Part::Key : Part::Value, section >= ValueSection && section < columnCount() - 1
                                                                 ? std::optional(m_fields[section - ValueSection])
                                                                 : std::nullopt};
}

QString RecordTable::dropNotice() const
{
    if (m_dropped == 0) {
        return {};
    }
    return QString("The first %1 dropped: the table holds up to %2 or %3. An export of every match has no such limit.")
        .arg(format::counted(m_dropped, "row") + (m_dropped == 1 ? " was" : " were"),
             format::counted(m_cap.rows, "row"), QLocale::c().formattedDataSize(m_cap.bytes, 0));
}

void RecordTable::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= columnCount() || m_rows.empty()) {
        return;
    }
    m_sorting.run(
        [rows = std::make_shared<std::deque<Row>>(m_rows), codecs = m_codecs, field = contentColumn(column).field,
         column, order](const std::stop_token& stop) {
            const std::vector<int> sorted = field ? orderByField(*rows, codecs, *field, order, stop)
                                                  : orderBySection(*rows, std::min<int>(column, ValueSection), order);
            std::pair<std::deque<Row>, std::vector<int>> result({}, std::vector<int>(sorted.size()));
            for (const int position : sorted) {
                result.second[position] = static_cast<int>(result.first.size());
                result.first.push_back(std::move((*rows)[position]));
            }
            return result;
        },
        [this](auto result) { reorder(std::move(result.first), result.second); });
}

void RecordTable::reorder(std::deque<Row> rows, const std::vector<int>& moves)
{
    emit layoutAboutToBeChanged();
    m_rows.swap(rows);
    discard(rows);
    for (const QModelIndex& old : persistentIndexList()) {
        changePersistentIndex(old, index(moves[old.row()], old.column()));
    }
    emit layoutChanged();
}

int RecordTable::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int RecordTable::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : SectionCount + static_cast<int>(m_fields.size());
}

void RecordTable::decodeAwaited()
{
    if (m_decoding.running() || m_awaited.empty()) {
        return;
    }
    std::vector<RecordContentColumn> columns;
    columns.reserve(columnCount());
    for (int section = 0; section < columnCount(); ++section) {
        columns.push_back(contentColumn(section));
    }
    m_decoding.run(
        [previews = std::exchange(m_awaited, {}), codecs = m_codecs, masks = m_masks,
         columns](const std::stop_token& stop) {
            std::deque<Preview> decoded = previews;
            for (auto each = decoded.begin(); each != decoded.end() && !stop.stop_requested(); ++each) {
                each->cell = columns[each->section].cell(masks.apply(each->row, codecs[each->row->topic]));
            }
            return decoded;
        },
        [this](const std::deque<Preview>& decoded) {
            for (const Preview& each : decoded) {
                m_previews.insert(each.key(), new Preview(each));
            }
            announceContent();
            decodeAwaited();
        });
}

Cell RecordTable::preview(const Row& row, int section) const
{
    if (const Preview* known = m_previews[{row.get(), section}]) {
        return known->cell;
    }
    const Codecs codecs = m_codecs.value(row->topic);
    const RecordContentColumn column = contentColumn(section);
    const bool quick = column.isQuick(*row, codecs, m_masks);
    const Preview shown{row, section, quick ? column.cell(m_masks.apply(row, codecs)) : Cell{"…", Tone::Muted}};
    m_previews.insert(shown.key(), new Preview(shown));
    if (!quick) {
        m_awaited.push_back(shown);
        // The oldest has scrolled out of sight, and is asked for again if it comes back.
        if (m_awaited.size() > mostAwaitedPreviews) {
            m_previews.remove(m_awaited.front().key());
            m_awaited.pop_front();
        }
        m_painted.start();
    }
    return shown.cell;
}

Cell RecordTable::cell(const Row& row, int section) const
{
    const Record& record = *row;
    switch (section) {
    case TimeSection:
        return record.timestamp < 0 ? Cell{"(none)", Tone::Muted} : Cell{timeText(record.timestamp, m_zone)};
    case TopicSection:
        return {shortName(record.topic), Tone::Normal, record.topic};
    case PartitionSection:
        return {QString::number(record.partition)};
    case OffsetSection:
        return {m_messageIds ? record.id.text() : format::count(record.offset)};
    default:
        return preview(row, section);
    }
}

QVariant RecordTable::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const Row& row = m_rows[index.row()];
    const Record& record = *row;
    const int section = index.column();
    switch (role) {
    case Qt::DisplayRole:
        return m_compact && section == TimeSection && record.timestamp >= 0 ? briefTime(record.timestamp, m_zone)
                                                                            : cell(row, section).text;
    case Qt::ToolTipRole:
        return format::tooltip(cell(row, section).tip);
    case Qt::TextAlignmentRole:
        return alignment(section);
    case ToneRole:
        return static_cast<int>(cell(row, section).tone);
    case ElideRole:
        return section >= KeySection ? Qt::ElideRight : Qt::ElideMiddle;
    case KeyRole:
        return record.topic + QString("/%1/%2").arg(record.partition).arg(record.offset) +
               (record.id.batchIndex < 0 ? "" : ':' + QString::number(record.id.batchIndex));
    case FullTextRole:
        if (section == TimeSection) {
            return cell(row, section).text;
        }
        if (const auto text = section >= KeySection
                                  ? contentColumn(section).fullText(m_masks.apply(row, m_codecs.value(record.topic)))
                                  : std::nullopt) {
            return *text;
        }
        return {};
    case MarkRole:
        return section >= KeySection ? QVariant::fromValue(m_marks.in(cell(row, section).text)) : QVariant();
    default:
        return {};
    }
}

QVariant RecordTable::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    const auto field = contentColumn(section).field;
    const int fixed = std::min<int>(section, ValueSection);
    switch (role) {
    case Qt::ToolTipRole:
        return field ? format::tooltip(field->id()) : QVariant();
    case Qt::DisplayRole:
        if (field) {
            return field->title().size() > 30 ? "…" + field->title().right(29) : field->title();
        }
        return std::array{m_zone == Qt::UTC ? "Time (UTC)" : "Time", "Topic", "Partition",
                          m_messageIds ? "Message id" : "Offset",    "Key",   "Value"}[fixed];
    case Qt::TextAlignmentRole:
        return alignment(section);
    case WidthRole:
        if (field) {
            return field->id() == RecordField::exceptionId ? 26 : -13;
        }
        return std::array{m_compact ? 14 : 23, 14, 6, m_messageIds ? 15 : 11, 15, -8}[fixed];
    default:
        return {};
    }
}

} // namespace topicscope
