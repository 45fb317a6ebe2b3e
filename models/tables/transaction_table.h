#pragma once

#include "models/tables/row_table.h"
#include "models/workspace/workspace.h"

namespace topicscope {

/// A transactional id, or a transaction in one partition that no coordinator is known to hold.
struct TransactionRow {
    Transaction transaction;
    /// Set for the second kind of row.
    std::optional<OpenTransaction> stray;

    [[nodiscard]] QString key() const;
    [[nodiscard]] bool hangs() const { return stray && stray->verdict == OpenTransaction::Verdict::Hanging; }
};

/// Stray transactions first, then the open ones from the oldest, then the rest.
std::vector<TransactionRow> transactionRows(const TransactionOverview& overview);
std::vector<Column<TransactionRow>> transactionColumns();

} // namespace topicscope
