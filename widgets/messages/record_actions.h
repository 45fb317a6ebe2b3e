#pragma once

#include "models/messages/scan_request.h"
#include "models/tables/record_table.h"
#include "widgets/messages/message_context.h"

#include <QWidget>

class QPushButton;

namespace topicscope {

class DataTable;

/// What can be done to a table's records: the buttons that send them on, and the top of the table's menu.
class RecordActions : public QWidget {
public:
    /// The context, the view and the records must outlive it.
    RecordActions(const MessageContext& context, DataTable& view, const RecordTable& records);

    /// The read whose records the table shows. Absent if none began.
    void setRead(const std::optional<ScanRequest>& request);
    void offerRedrive();
    /// Null if no row is selected.
    [[nodiscard]] RecordTable::Row firstSelected() const;
    /// Of the selected record's key.
    void showHistory();

private:
    [[nodiscard]] std::vector<RecordTable::Row> selected() const;
    void showAvailable();
    void send(bool redrive);

    const MessageContext& m_context;
    DataTable& m_view;
    const RecordTable& m_records;
    std::optional<ScanRequest> m_read;
    QPushButton* m_redriveButton;
    QPushButton* m_sendButton;
    QAction* m_send;
    QAction* m_redrive;
    QAction* m_compare;
    QAction* m_history;
};

} // namespace topicscope
