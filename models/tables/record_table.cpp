#include "models/tables/record_table.h"

#include "models/base/bytes.h"
#include "models/messages/scan_request.h"

#include <QLocale>

#include <numeric>

namespace topicscope {
namespace {

/// More cells than fit on any screen.
constexpr size_t mostAwaitedPreviews = 400;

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

bool before(const Record& left, const Record& right, int section)
{
    const auto place = [](const Record& record) {
        return std::tie(record.topic, record.partition, record.offset, record.id.batchIndex);
    };
    switch (section) {
    case RecordTable::TimeSection:
        return left.timestamp != right.timestamp ? left.timestamp < right.timestamp : place(left) < place(right);
    case RecordTable::PartitionSection:
        return std::tie(left.partition, left.offset, left.id.batchIndex) <
               std::tie(right.partition, right.offset, right.id.batchIndex);
    case RecordTable::OffsetSection:
        return left.id.valid() ? std::tie(left.id.ledger, left.id.entry, left.id.batchIndex) <
                                     std::tie(right.id.ledger, right.id.entry, right.id.batchIndex)
                               : left.offset < right.offset;
    case RecordTable::KeySection:
        return left.key < right.key;
    case RecordTable::ValueSection:
        return left.value < right.value;
    default:
        return place(left) < place(right);
    }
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
    m_decoding.cancel();
    m_awaited.clear();
    beginResetModel();
    discard(m_rows);
    m_previews.clear();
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
    if (column < 0 || m_rows.empty()) {
        return;
    }
    m_sorting.run(
        [rows = std::make_shared<std::deque<Row>>(m_rows), column, order](const std::stop_token&) {
            std::vector<std::pair<const Record*, int>> sorted;
            for (const Row& row : *rows) {
                sorted.emplace_back(row.get(), static_cast<int>(sorted.size()));
            }
            std::ranges::stable_sort(sorted, [&](const auto& left, const auto& right) {
                return order == Qt::AscendingOrder ? before(*left.first, *right.first, column)
                                                   : before(*right.first, *left.first, column);
            });
            std::pair<std::deque<Row>, std::vector<int>> result({}, std::vector<int>(sorted.size()));
            for (const auto& [record, position] : sorted) {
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
    return parent.isValid() ? 0 : SectionCount;
}

void RecordTable::decodeAwaited()
{
    if (m_decoding.running() || m_awaited.empty()) {
        return;
    }
    m_decoding.run(
        [previews = std::exchange(m_awaited, {}), codecs = m_codecs](const std::stop_token& stop) {
            std::deque<Preview> decoded = previews;
            for (auto each = decoded.begin(); each != decoded.end() && !stop.stop_requested(); ++each) {
                std::vector<HeaderView> headers;
                const Codecs& own = *codecs.find(each->row->topic);
                each->cell = previewCell(*each->bytes, each->bytes == &each->row->key ? *own.key : *own.value,
                                         each->row->view(headers));
            }
            return decoded;
        },
        [this](const std::deque<Preview>& decoded) {
            for (const Preview& each : decoded) {
                m_previews.insert(each.bytes, new Preview(each));
            }
            if (!m_rows.empty()) {
                emit dataChanged(index(0, KeySection), index(rowCount() - 1, ValueSection));
            }
            decodeAwaited();
        });
}

Cell RecordTable::preview(const Row& row, int section) const
{
    const OwnedBytes* bytes = section == KeySection ? &row->key : &row->value;
    if (const Preview* known = m_previews[bytes]) {
        return known->cell;
    }
    const Codecs codecs = m_codecs.value(row->topic);
    const Codec& codec = section == KeySection ? *codecs.key : *codecs.value;
    std::vector<HeaderView> headers;
    const RecordView record = row->view(headers);
    const bool quick = isQuickToShow(*bytes, codec, record);
    const Preview shown{row, bytes, quick ? previewCell(*bytes, codec, record) : Cell{"…", Tone::Muted}};
    m_previews.insert(bytes, new Preview(shown));
    if (!quick) {
        m_awaited.push_back(shown);
        // The oldest has scrolled out of sight, and is asked for again if it comes back.
        if (m_awaited.size() > mostAwaitedPreviews) {
            m_previews.remove(m_awaited.front().bytes);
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
        return cell(row, section).text;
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
        if (const OwnedBytes& bytes = section == KeySection ? record.key : record.value;
            section >= KeySection && bytes) {
            return toText(isPrintable(*bytes) ? *bytes : toHex(*bytes));
        }
        return {};
    default:
        return {};
    }
}

QVariant RecordTable::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= SectionCount) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return std::array{m_zone == Qt::UTC ? "Time (UTC)" : "Time", "Topic", "Partition",
                          m_messageIds ? "Message id" : "Offset",    "Key",   "Value"}[section];
    case Qt::TextAlignmentRole:
        return alignment(section);
    case WidthRole:
        return std::array{23, 14, 6, m_messageIds ? 15 : 11, 15, -8}[section];
    default:
        return {};
    }
}

} // namespace topicscope
