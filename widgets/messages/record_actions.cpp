#include "widgets/messages/record_actions.h"

#include "widgets/copy/send_dialog.h"
#include "widgets/messages/compare_dialog.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

namespace topicscope {

RecordActions::RecordActions(const MessageContext& context, DataTable& view, const RecordTable& records)
    : m_context(context), m_view(view), m_records(records),
      m_redriveButton(ui::button("Redrive…", "redrive", "segment")),
      m_sendButton(ui::button("Send to…", "sendTo", "segment")),
      m_send(view.addRowAction("Send to…", "sendRows", [this] { send(false); })),
      m_redrive(view.addRowAction("Redrive…", "redriveRows", [this] { send(true); })),
      m_compare(view.addRowAction(
          "Compare the two records…", "compareRows",
          [this] { (new CompareDialog(this, m_context.workspace))->compare(selected(), m_records.codecs()); })),
      m_history(view.addRowAction("Key history…", "rowHistory", [this] { showHistory(); }))
{
    m_redriveButton->setToolTip("Sends dead letters back to their original topics.");
    m_sendButton->setToolTip(
        "Copies the selected rows, every match or the whole topic to a topic on any open connection.");
    ui::fill(this, ui::row({m_redriveButton, m_sendButton}), 0);
    layout()->setSpacing(6);
    m_redriveButton->hide();
    m_redrive->setVisible(false);
    connect(m_sendButton, &QPushButton::clicked, m_send, &QAction::trigger);
    connect(m_redriveButton, &QPushButton::clicked, m_redrive, &QAction::trigger);
    connect(&view, &DataTable::selectedKeyChanged, this, &RecordActions::showAvailable);
    showAvailable();
}

void RecordActions::setRead(const std::optional<ScanRequest>& request)
{
    m_read = request;
    showAvailable();
}

void RecordActions::offerRedrive()
{
    m_redriveButton->show();
    m_redrive->setVisible(true);
}

void RecordActions::showAvailable()
{
    int count = 0;
    for (const QItemSelectionRange& range : m_view.selectionModel()->selection()) {
        count += range.left() == 0 ? range.height() : 0;
    }
    setEnabled(m_read.has_value());
    m_send->setEnabled(count > 0 || m_read);
    m_compare->setEnabled(count == 2);
    m_history->setEnabled(count == 1 && firstSelected()->key);
}

RecordTable::Row RecordActions::firstSelected() const
{
    const QItemSelection selection = m_view.selectionModel()->selection();
    return selection.isEmpty() ? nullptr : m_records.rows()[selection.first().top()];
}

std::vector<RecordTable::Row> RecordActions::selected() const
{
    std::vector<RecordTable::Row> rows;
    for (const QItemSelectionRange& range : m_view.selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom() && range.left() == 0; ++row) {
            rows.push_back(m_records.rows()[row]);
        }
    }
    return rows;
}

void RecordActions::showHistory()
{
    if (const RecordTable::Row record = firstSelected(); record && m_read) {
        (new CompareDialog(this, m_context.workspace))->showHistory(record, *m_read);
    }
}

void RecordActions::send(bool redrive)
{
    // A copy in the background outlives this table, so the dialog belongs to the page.
    QWidget* page = parentWidget()->parentWidget();
    (new SendDialog(page, {m_context.workspace, m_context.openWorkspaces(), *m_read, selected(), redrive}))->open();
}

} // namespace topicscope
