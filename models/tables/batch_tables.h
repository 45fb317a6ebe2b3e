#pragma once

#include "models/admin/cleanup.h"
#include "models/admin/comparison.h"
#include "models/tables/row_table.h"

/// The tables of previews, comparisons and clean-up candidates.
namespace topicscope {

struct BatchRow : BatchItem {
    int index = 0;

    [[nodiscard]] QString key() const { return QString::number(index); }
};

/// Batches differ in which of their texts are long, so the columns are as wide as the items need.
class BatchTable : public RowTable<BatchRow> {
public:
    BatchTable();

    void show(const Batch& batch);
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<int> m_widths;
};

/// The whole of an item in one line, for where a row is too narrow.
QString batchItemText(const BatchItem& item);

std::vector<Column<Difference>> differenceColumns();
std::vector<Column<CleanupCandidate>> cleanupColumns();

} // namespace topicscope
