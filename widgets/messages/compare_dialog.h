#pragma once

#include "models/messages/live_read.h"
#include "models/messages/record_changes.h"
#include "models/tables/record_table.h"
#include "models/workspace/workspace.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QPushButton;

namespace topicscope {

class Banner;
class DataTable;

/// Records in their order, and what the selected one changed against the one before it.
class CompareDialog : public QDialog {
public:
    CompareDialog(QWidget* parent, Workspace& workspace);

    /// Each of these opens the dialog.
    void compare(std::vector<RecordTable::Row> records, const QHash<QString, Codecs>& codecs);
    /// Searches the record's whole topic for its key, with the formats of `read`.
    void showHistory(const RecordTable::Row& record, const ScanRequest& read);

private:
    void showRecords(std::vector<RecordTable::Row> records, const QHash<QString, Codecs>& codecs, const Record* chosen);
    void showChanges();

    Workspace& m_workspace;
    QLabel* m_heading;
    QLabel* m_summary;
    Banner* m_notes;
    RecordTable* m_records;
    DataTable* m_list;
    QPushButton* m_earlier;
    QPushButton* m_later;
    QLabel* m_step;
    QCheckBox* m_showSame;
    RowTable<FieldChange>* m_changes;
    DataTable* m_changeTable;
    LiveRead m_read;
    Task m_comparing;
};

} // namespace topicscope
