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

/// What needs attention comes first: failures and skipped items, then risky ones.
std::vector<BatchRow> batchRows(const Batch& batch);
std::vector<Column<BatchRow>> batchColumns();
/// The whole of an item in one line, for where a row is too narrow.
QString batchItemText(const BatchItem& item);

std::vector<Column<Difference>> differenceColumns();
std::vector<Column<CleanupCandidate>> cleanupColumns();

} // namespace topicscope
