#include "models/tables/query_table.h"

#include "models/query/result_text.h"
#include "models/tables/byte_views.h"

#include <ranges>

namespace topicscope {
namespace {

constexpr size_t measuredQueryRows = 50;

Cell cellOfSql(const SqlValue& value)
{
    if (const auto* text = std::get_if<std::string>(&value)) {
        return rawPreviewCell(*text);
    }
    if (const auto* blob = std::get_if<SqlBlob>(&value)) {
        return {toText(toHex(std::string_view(blob->bytes).substr(0, 100))), Tone::Muted};
    }
    return numberIn(value) ? Cell{toText(plainText(value))} : Cell{"NULL", Tone::Muted};
}

/// As in SQL: NULL, then numbers, then texts, then bytes.
bool sqlLess(const SqlValue& left, const SqlValue& right)
{
    const auto [first, second] = std::pair(numberIn(left), numberIn(right));
    return first && second && left.index() != right.index() ? *first < *second : left < right;
}

} // namespace

std::optional<double> numberIn(const SqlValue& value)
{
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
        return static_cast<double>(*whole);
    }
    return std::holds_alternative<double>(value) ? std::optional(std::get<double>(value)) : std::nullopt;
}

size_t footprintOf(const SqlRow& row)
{
    size_t bytes = row.size() * sizeof(SqlValue);
    for (const SqlValue& value : row) {
        const auto* text = std::get_if<std::string>(&value);
        const auto* blob = std::get_if<SqlBlob>(&value);
        bytes += (text ? text->size() : 0) + (blob ? blob->bytes.size() : 0);
    }
    return bytes;
}

void QueryTable::setColumns(const QStringList& names)
{
    beginResetModel();
    m_columns = names;
    m_rows = {};
    endResetModel();
}

void QueryTable::append(std::vector<SqlRow> rows)
{
    if (rows.empty()) {
        return;
    }
    const bool unmeasured = m_rows.size() < measuredQueryRows;
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(rows.size()) - 1);
    std::ranges::move(rows, std::back_inserter(m_rows));
    endInsertRows();
    if (unmeasured) {
        emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
    }
}

void QueryTable::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= columnCount()) {
        return;
    }
    emit layoutAboutToBeChanged();
    std::ranges::stable_sort(m_rows, [&](const SqlRow& left, const SqlRow& right) {
        return order == Qt::AscendingOrder ? sqlLess(left[column], right[column])
                                           : sqlLess(right[column], left[column]);
    });
    // Rows have no identity, so a selection cannot follow them.
    changePersistentIndexList(persistentIndexList(), QModelIndexList(persistentIndexList().size()));
    emit layoutChanged();
}

int QueryTable::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int QueryTable::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

int QueryTable::widthOf(int column) const
{
    constexpr qsizetype widestFixed = 60;
    qsizetype width = 8;
    for (const SqlRow& row : m_rows | std::views::take(measuredQueryRows)) {
        width = std::max(width, cellOfSql(row[column]).text.size() + 4);
    }
    return width > widestFixed ? -30 : static_cast<int>(width);
}

int QueryTable::alignmentOf(int column) const
{
    const bool numbers = std::ranges::any_of(m_rows | std::views::take(measuredQueryRows),
                                             [column](const SqlRow& row) { return numberIn(row[column]).has_value(); });
    return (Qt::AlignVCenter | (numbers ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

QVariant QueryTable::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const SqlValue& value = m_rows[index.row()][index.column()];
    switch (role) {
    case Qt::DisplayRole:
        return cellOfSql(value).text;
    case Qt::ToolTipRole:
        return format::tooltip(cellOfSql(value).text);
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    case ToneRole:
        return static_cast<int>(cellOfSql(value).tone);
    case ElideRole:
        return Qt::ElideRight;
    case KeyRole:
        return QString::number(index.row());
    case FullTextRole:
        return toText(plainText(value));
    default:
        return {};
    }
}

QVariant QueryTable::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return m_columns[section].simplified();
    case Qt::TextAlignmentRole:
        return alignmentOf(section);
    case WidthRole:
        return widthOf(section);
    default:
        return {};
    }
}

} // namespace topicscope
