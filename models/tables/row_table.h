#pragma once

#include "models/base/format.h"
#include "models/base/load.h"

#include <QAbstractTableModel>
#include <QHash>

#include <functional>
#include <numeric>
#include <optional>
#include <vector>

namespace topicscope {

enum class Tone { Normal, Muted, Good, Warning, Bad };

struct Cell {
    QString text;
    Tone tone = Tone::Normal;
    QString tip;
    /// How much of the cell a bar fills, from 0 to 1.
    double bar = unknownNumber;
};

/// What stands before a cell's text.
struct Lead {
    QString icon;
    int depth = 0;
};

enum TableRole {
    ToneRole = Qt::UserRole,
    BarRole,
    /// A QList<float> of recent values. On a header: whether the column has sparklines.
    SparklineRole,
    /// The row's identity.
    KeyRole,
    /// The text to copy, if the cell shows only part of it.
    FullTextRole,
    /// A Qt::TextElideMode. The default is Qt::ElideMiddle.
    ElideRole,
    /// On a header: the column's width in characters. A negative value is the minimum width of a column that stretches.
    WidthRole,
    /// A QList<TextSpan>: the parts of the text to highlight.
    MarkRole,
    /// The name of a file in resources/icons, without the extension.
    IconRole,
    /// How many levels the cell is indented.
    DepthRole,
    /// On a header: whether the column may lie beyond the right edge, so that long names have room.
    SecondaryRole,
};

template <class Row>
struct Column {
    /// A line break in it keeps a column of short figures narrow. Menus and exports show a space instead.
    QString title;
    int width = 10;
    std::function<Cell(const Row&)> cell;
    /// If set, the column sorts by this number instead of by its text.
    std::function<double(const Row&)> number;
    QString tip;
    /// By default, numbers are on the right.
    std::optional<Qt::AlignmentFlag> align;
    std::function<QList<float>(const Row&)> sparkline;
    /// The number is an identifier, so searches include the column.
    bool isId = false;
    /// Names often differ only at their end, so by default it is the middle of a long text that is left out.
    Qt::TextElideMode elide = Qt::ElideMiddle;
    std::function<Lead(const Row&)> lead;
    bool secondary = false;
};

/// The part of RowTable's interface that does not depend on the row type.
class SearchableTable : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Keeps the rows that contain every word of `text`, in any letter case. Figures are not searched, as they keep
    /// changing.
    virtual void setSearch(const QString& text) = 0;
};

/// A sorted, filtered table of polled rows, each identified by its `key()`. The model never resets, so views keep their
/// selection and scroll position. Cells are formatted only on demand.
template <class Row>
class RowTable : public SearchableTable {
public:
    explicit RowTable(std::vector<Column<Row>> columns, QObject* parent = nullptr)
        : SearchableTable(parent), m_columns(std::move(columns))
    {
    }

    void setRows(std::vector<Row> rows)
    {
        m_source = std::move(rows);
        updateShownRows();
    }

    void setFilter(std::function<bool(const Row&)> filter)
    {
        m_filter = std::move(filter);
        updateShownRows();
    }

    void setSearch(const QString& text) override
    {
        m_words = text.simplified().split(' ', Qt::SkipEmptyParts);
        updateShownRows();
    }

    /// A column of -1 keeps the order in which the rows were given.
    void sort(int column, Qt::SortOrder order) override
    {
        m_sortColumn = column;
        m_sortOrder = order;
        updateShownRows();
    }

    [[nodiscard]] const Row& row(int index) const { return m_shown[index]; }

    /// Null unless a row with that key is shown.
    [[nodiscard]] const Row* find(const QString& key) const
    {
        const auto found = std::ranges::find(m_shown, key, &Row::key);
        return found == m_shown.end() ? nullptr : &*found;
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_shown.size());
    }

    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid()) {
            return {};
        }
        const Column<Row>& column = m_columns[index.column()];
        const Row& shown = m_shown[index.row()];
        switch (role) {
        case Qt::DisplayRole:
            return column.cell(shown).text;
        case Qt::ToolTipRole:
            return format::tooltip(column.cell(shown).tip);
        case Qt::TextAlignmentRole:
            return alignment(column);
        case ToneRole:
            return static_cast<int>(column.cell(shown).tone);
        case BarRole:
            return column.cell(shown).bar;
        case SparklineRole:
            return column.sparkline ? QVariant::fromValue(column.sparkline(shown)) : QVariant();
        case KeyRole:
            return shown.key();
        case ElideRole:
            return static_cast<int>(column.elide);
        case IconRole:
            return column.lead ? column.lead(shown).icon : QVariant();
        case DepthRole:
            return column.lead ? column.lead(shown).depth : QVariant();
        default:
            return {};
        }
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
            return {};
        }
        const Column<Row>& column = m_columns[section];
        switch (role) {
        case Qt::DisplayRole:
            return column.title;
        case Qt::ToolTipRole:
            return format::tooltip(column.tip);
        case Qt::TextAlignmentRole:
            return alignment(column);
        case Qt::InitialSortOrderRole:
            return column.number && section > 0 ? Qt::DescendingOrder : Qt::AscendingOrder;
        case SparklineRole:
            return static_cast<bool>(column.sparkline);
        case WidthRole:
            return column.width;
        case ElideRole:
            return static_cast<int>(column.elide);
        case SecondaryRole:
            return column.secondary;
        default:
            return {};
        }
    }

private:
    static int alignment(const Column<Row>& column)
    {
        return (Qt::AlignVCenter | column.align.value_or(column.number ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    }

    [[nodiscard]] bool has(const Row& row, const QString& word) const
    {
        // A cell may leave out the path that a name begins with.
        return (word.contains('/') && row.key().contains(word, Qt::CaseInsensitive)) ||
               std::ranges::any_of(m_columns, [&](const Column<Row>& column) {
                   const bool figure =
                       column.number && column.align != Qt::AlignLeft && &column != m_columns.data() && !column.isId;
                   return !figure && !column.sparkline && column.cell(row).text.contains(word, Qt::CaseInsensitive);
               });
    }

    template <class Value>
    void sortBy(std::vector<int>& order, const std::function<Value(const Row&)>& valueOf) const
    {
        std::vector<Value> values(m_source.size());
        for (const int index : order) {
            values[index] = valueOf(m_source[index]);
        }
        std::ranges::stable_sort(order, [&](int left, int right) {
            return m_sortOrder == Qt::AscendingOrder ? values[left] < values[right] : values[right] < values[left];
        });
    }

    [[nodiscard]] std::vector<Row> wanted() const
    {
        std::vector<int> order(m_source.size());
        std::iota(order.begin(), order.end(), 0);
        if (m_filter) {
            std::erase_if(order, [this](int index) { return !m_filter(m_source[index]); });
        }
        for (const QString& word : m_words) {
            std::erase_if(order, [&](int index) { return !has(m_source[index], word); });
        }
        if (m_sortColumn >= 0 && m_sortColumn < columnCount()) {
            const Column<Row>& column = m_columns[m_sortColumn];
            if (column.number) {
                // Unknown sorts below zero.
                sortBy<double>(order, [&](const Row& each) { return std::fmax(column.number(each), -1.0); });
            } else {
                sortBy<QString>(order, [&](const Row& each) { return column.cell(each).text.toCaseFolded(); });
            }
        }
        std::vector<Row> rows;
        rows.reserve(order.size());
        for (const int index : order) {
            rows.push_back(m_source[index]);
        }
        return rows;
    }

    /// Any change is at most one insertion, one reordering and one removal, however scattered the rows.
    void updateShownRows()
    {
        std::vector<Row> rows = wanted();
        const int oldCount = rowCount();
        const int newCount = static_cast<int>(rows.size());
        if (std::ranges::equal(rows, m_shown, {}, &Row::key, &Row::key)) {
            m_shown = std::move(rows);
            emitAllDataChanged();
            return;
        }
        QHash<QString, int> newPositions;
        newPositions.reserve(newCount);
        for (int i = 0; i < newCount; ++i) {
            newPositions.insert(rows[i].key(), i);
        }
        std::vector<int> moves;
        std::vector<bool> present(rows.size());
        for (const Row& shown : m_shown) {
            const int position = newPositions.value(shown.key(), -1);
            moves.push_back(position);
            if (position >= 0) {
                present[position] = true;
            } else {
                rows.push_back(shown);
            }
        }

        if (const int total = static_cast<int>(rows.size()); total > oldCount) {
            beginInsertRows({}, oldCount, total - 1);
            for (int i = 0; i < newCount; ++i) {
                if (!present[i]) {
                    m_shown.push_back(rows[i]);
                    moves.push_back(i);
                }
            }
            endInsertRows();
        }
        reorder(std::move(rows), moves);
        if (rowCount() > newCount) {
            beginRemoveRows({}, newCount, rowCount() - 1);
            m_shown.erase(m_shown.begin() + newCount, m_shown.end());
            endRemoveRows();
        }
        emitAllDataChanged();
    }

    void emitAllDataChanged()
    {
        if (!m_shown.empty()) {
            emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        }
    }

    void reorder(std::vector<Row> rows, const std::vector<int>& moves)
    {
        int next = 0;
        if (std::ranges::all_of(moves, [&next](int position) { return position == next++; })) {
            m_shown = std::move(rows);
            return;
        }
        emit layoutAboutToBeChanged();
        m_shown = std::move(rows);
        const QModelIndexList from = persistentIndexList();
        QModelIndexList to;
        for (const QModelIndex& old : from) {
            to.append(index(moves[old.row()], old.column()));
        }
        changePersistentIndexList(from, to);
        emit layoutChanged();
    }

    std::vector<Column<Row>> m_columns;
    std::vector<Row> m_source;
    std::vector<Row> m_shown;
    std::function<bool(const Row&)> m_filter;
    QStringList m_words;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

/// A text column. The tooltip repeats the text, in case the cell elides it.
template <class Row, class Getter>
Column<Row> textColumn(const QString& title, int width, Getter get, const QString& tip = {})
{
    return {title,
            width,
            [get](const Row& row) { return Cell{std::invoke(get, row), Tone::Normal, std::invoke(get, row)}; },
            {},
            tip};
}

/// A column of sentences, which keep their beginning where they do not fit.
template <class Row, class Getter>
Column<Row> sentenceColumn(const QString& title, int width, Getter get)
{
    Column<Row> column = textColumn<Row>(title, width, get);
    column.elide = Qt::ElideRight;
    return column;
}

/// A column of sizes in bytes. A negative size is unknown.
template <class Row, class Getter>
Column<Row> bytesColumn(const QString& title, Getter get, const QString& tip = {})
{
    return {title, 11, [get](const Row& row) { return Cell{format::bytes(std::invoke(get, row))}; },
            [get](const Row& row) { return static_cast<double>(std::invoke(get, row)); }, tip};
}

/// A column of partition numbers, without thousands separators, as Kafka writes them.
template <class Row, class Getter>
Column<Row> partitionColumn(Getter get)
{
    return {.title = "Partition",
            .width = 9,
            .cell = [get](const Row& row) { return Cell{QString::number(std::invoke(get, row))}; },
            .number = [get](const Row& row) { return static_cast<double>(std::invoke(get, row)); },
            .isId = true};
}

/// A column of whole numbers. A negative number is unknown.
template <class Row, class Getter>
Column<Row> countColumn(const QString& title, int width, Getter get, const QString& tip = {})
{
    return {title, width,
            [get](const Row& row) {
                const qint64 value = std::invoke(get, row);
                return value < 0 ? Cell{format::unknown, Tone::Muted} : Cell{format::count(value)};
            },
            [get](const Row& row) { return static_cast<double>(std::invoke(get, row)); }, tip};
}

} // namespace topicscope
