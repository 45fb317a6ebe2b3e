#include "widgets/problems/transactions_page.h"

#include "widgets/shared/age_label.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/topics/topic_dialogs.h"

namespace topicscope {
namespace {

QString transactionExplanation(const TransactionRow* row)
{
    if (!row) {
        return "An open transaction hides all later records in its partitions from read_committed consumers.";
    }
    if (row->stray) {
        return row->hangs() ? "No coordinator tracks this transaction, so it will never end by itself."
                            : "The coordinator could not be queried, so this transaction cannot be aborted here.";
    }
    const Transaction& transaction = row->transaction;
    if (transaction.ageMs() < 0) {
        return "This id has no open transaction.";
    }
    const qint64 leftMs = transaction.timeoutMs - transaction.ageMs();
    return QString("This transaction is not hanging. Unless its producer ends it, its coordinator aborts it %1.")
        .arg(leftMs > 0 ? "in " + format::duration(leftMs / 1000.0) : "at any moment");
}

} // namespace

TransactionsPage::TransactionsPage(Workspace& workspace)
    : LivePage(workspace), m_age(new AgeLabel("transactionsAge")), m_problem(new Banner("transactionsProblem", false)),
      m_messages(new Banner("transactionsBanner")), m_rows(new RowTable(transactionColumns())),
      m_table(new DataTable("transactions", "Transactions", m_rows)), m_explanation(ui::note({}, "transactionNote")),
      m_abort(ui::button("Abort…", "abortTransaction"))
{
    follow({&workspace.transactions()});
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    ui::fill(this,
             ui::column({ui::row({ui::heading("Transactions", 1.4),
                                  m_age,
                                  {},
                                  {m_table->addFilterBox("transactionFilter", "Filter by id, state or topic"), 1}}),
                         m_problem,
                         m_messages,
                         {m_table, 1},
                         ui::row({{m_explanation, 1}, m_abort})}));
    connect(m_table, &DataTable::selectedKeyChanged, this, &TransactionsPage::showSelected);
    connect(m_abort, &QPushButton::clicked, this, &TransactionsPage::askToAbort);
    connect(m_table, &DataTable::keyActivated, this, [this](const QString& key) {
        if (const TransactionRow* row = m_rows->find(key); row && !row->transaction.partitions.empty()) {
            const TopicPartition place = row->transaction.partitions.front();
            emit partitionChosen(place.topic, place.partition);
        }
    });
}

void TransactionsPage::selectHolderOf(const TopicPartition& place)
{
    m_awaited = place;
    m_table->clearFilter();
    refresh();
}

void TransactionsPage::refresh()
{
    const auto& latest = workspace().transactions().latest();
    m_age->showAge(workspace().transactions().age());
    m_rows->setRows(latest && *latest ? transactionRows(**latest) : std::vector<TransactionRow>());
    std::optional<Error> error;
    if (!latest) {
        m_table->setEmptyText("Loading…");
    } else if (!*latest) {
        m_table->setEmptyText("The transactions could not be read.");
        error = latest->error();
    } else {
        m_table->setEmptyText("The cluster has no transactions.");
        error = (*latest)->listed.gap ? (*latest)->listed.gap : (*latest)->open.gap;
    }
    if (error && !workspace().outageExplains(*error)) {
        m_problem->showError(*error, Tone::Warning);
    } else {
        m_problem->hide();
    }
    for (int row = 0; m_awaited && row < m_rows->rowCount(); ++row) {
        if (std::ranges::count(m_rows->row(row).transaction.partitions, *m_awaited) > 0) {
            m_awaited.reset();
            m_table->selectKey(m_rows->row(row).key());
        }
    }
    showSelected();
}

void TransactionsPage::showSelected()
{
    const TransactionRow* row = m_rows->find(m_table->selectedKey());
    m_explanation->setText(transactionExplanation(row));
    m_abort->setVisible(row && row->hangs());
}

void TransactionsPage::askToAbort()
{
    const OpenTransaction hanging = *m_rows->find(m_table->selectedKey())->stray;
    const OpenWrite& write = hanging.write;
    auto* dialog = new ChangeDialog(this, "Abort the " + hanging.name(), "Abort", "danger");
    dialog->warn(
        "Consumers that use read_committed will never see this transaction's records.",
        QString(
            "The transaction is open in partition %1 of %2, from offset %3 on. The records of other producers become "
            "readable. This cannot be undone.")
            .arg(QString::number(write.place.partition), write.place.topic, QString::number(write.startOffset)));
    dialog->requireTyping(write.place.topic);
    dialogs::whenDone(dialog, workspace(), [this, name = hanging.name()] {
        m_messages->showMessage(Tone::Good, QString("Aborted the %1.").arg(name));
    });
    dialog->openFor([cluster = workspace().cluster(), write]() -> ChangeDialog::Change {
        return [=](const std::stop_token& stop) {
            return abortHangingTransaction(cluster, write.place, write.startOffset, stop)
                .map([](const OpenTransaction&) {});
        };
    });
}

} // namespace topicscope
