#include "models/tables/transaction_table.h"

#include "models/cluster/changes.h"

namespace topicscope {
namespace {

Column<TransactionRow> durationColumn(const QString& title, const QString& tip,
                                      const std::function<std::int64_t(const Transaction&)>& msOf)
{
    return {title, 12,
            [msOf](const TransactionRow& row) {
                const std::int64_t ms = msOf(row.transaction);
                return ms < 0 ? Cell{format::unknown, Tone::Muted}
                              : Cell{(row.stray ? "≥ " : "") + format::duration(ms / 1000.0)};
            },
            [msOf](const TransactionRow& row) { return static_cast<double>(msOf(row.transaction)); }, tip};
}

Cell transactionStateCell(const TransactionRow& row)
{
    if (row.hangs()) {
        return {"▲ hanging", Tone::Warning,
                "No coordinator tracks this transaction for this partition, so it stays open until you abort it."};
    }
    if (row.stray) {
        return {"open", Tone::Normal,
                "The coordinator could not be queried, so it is unknown whether this transaction is hanging."};
    }
    return {row.transaction.state, row.transaction.open() ? Tone::Normal : Tone::Muted};
}

} // namespace

QString TransactionRow::key() const
{
    return stray ? logName(stray->write.place) + '@' + QString::number(stray->write.startOffset)
                 : "id " + transaction.id;
}

std::vector<TransactionRow> transactionRows(const TransactionOverview& overview)
{
    std::vector<TransactionRow> rows;
    for (const OpenTransaction& each : overview.open.found) {
        if (each.verdict != OpenTransaction::Verdict::Running) {
            rows.push_back({{.id = each.transaction ? each.transaction->id : QString(),
                             .producerId = each.write.producerId,
                             .state = "Ongoing",
                             .startedMs = each.sinceMs(),
                             .partitions = {each.write.place}},
                            each});
        }
    }
    for (const Transaction& each : overview.listed.transactions) {
        rows.push_back({each});
    }
    std::ranges::stable_sort(rows, {}, [](const TransactionRow& row) {
        return std::pair(!row.stray, row.transaction.open() ? row.transaction.startedMs : INT64_MAX);
    });
    return rows;
}

std::vector<Column<TransactionRow>> transactionColumns()
{
    using Row = TransactionRow;
    const auto idCell = [](const Row& row) {
        const QString& id = row.transaction.id;
        return id.isEmpty() ? Cell{"unknown", Tone::Muted} : Cell{id, Tone::Normal, id};
    };
    const auto places = [](const Row& row) {
        return assignmentText(row.transaction.partitions) +
               (row.stray ? QString(", from offset %1").arg(row.stray->write.startOffset) : "");
    };
    return {{"Transactional id", -26, idCell},
            {"State", 16, transactionStateCell},
            {.title = "Producer",
             .cell = [](const Row& row) { return Cell{QString::number(row.transaction.producerId)}; },
             .number = [](const Row& row) { return static_cast<double>(row.transaction.producerId); },
             .isId = true},
            durationColumn("Open for", {}, &Transaction::ageMs),
            durationColumn("Timeout", "The coordinator aborts a transaction that has been open for this long.",
                           &Transaction::timeoutMs),
            countColumn<Row>("Coordinator", 12, [](const Row& row) { return row.transaction.coordinator; }),
            textColumn<Row>("Partitions", -26, places)};
}

} // namespace topicscope
