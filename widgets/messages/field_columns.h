#pragma once

#include "models/tables/record_table.h"
#include "models/workspace/workbench.h"

#include <QPushButton>

namespace topicscope {

class Banner;
class DataTable;

/// A record table's field columns: it finds the fields that the records have, offers them in its menu, and remembers
/// the chosen ones for the topic.
class FieldColumns : public QPushButton {
    Q_OBJECT

public:
    FieldColumns(Workbench& workbench, DataTable& view, RecordTable& records, Banner* messages);

    /// Shows the topic's remembered columns. The empty name stands for many topics.
    void setTopic(const QString& topic);
    void toggle(const RecordField& field);
    /// Looks through some of the table's records, on a worker.
    void discover();

signals:
    void changed();
    /// All ids that have been seen so far.
    void fieldsFound(const QStringList& ids);
    void deadLettersFound();

private:
    [[nodiscard]] bool shows(const RecordField& field) const;
    void addColumn(const RecordField& field);
    void fillMenu();

    Workbench& m_workbench;
    DataTable& m_view;
    RecordTable& m_records;
    Banner* m_messages;
    QString m_topic;
    QStringList m_known;
    Task m_discovery;
};

} // namespace topicscope
