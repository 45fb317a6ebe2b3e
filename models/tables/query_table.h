#pragma once

#include "models/query/query.h"
#include "models/tables/row_table.h"

namespace topicscope {

namespace limits {
constexpr std::int64_t shownQueryRows = 100'000;
constexpr size_t shownQueryBytes = 256 << 20;
} // namespace limits

/// The rows of a query, as they arrive.
class QueryTable : public QAbstractTableModel {
public:
    /// Drops the rows.
    void setColumns(const QStringList& names);
    void append(std::vector<SqlRow> rows);

    [[nodiscard]] const QStringList& columns() const { return m_columns; }
    [[nodiscard]] const std::vector<SqlRow>& rows() const { return m_rows; }

    void sort(int column, Qt::SortOrder order) override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    /// Goes by the first rows.
    [[nodiscard]] int widthOf(int column) const;
    [[nodiscard]] int alignmentOf(int column) const;

    QStringList m_columns;
    std::vector<SqlRow> m_rows;
};

/// Absent for anything but a number.
std::optional<double> numberIn(const SqlValue& value);
/// What a row takes in memory.
size_t footprintOf(const SqlRow& row);

} // namespace topicscope
