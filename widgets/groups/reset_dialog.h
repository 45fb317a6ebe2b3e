#pragma once

#include "models/tables/group_tables.h"
#include "models/workspace/workspace.h"
#include "widgets/shared/change_dialog.h"

#include <QTimer>

class QComboBox;
class QLineEdit;

namespace topicscope {

class DataTable;

/// Moves a group's commits: exactly to what its preview shows, which it then reads back.
class ResetDialog : public ChangeDialog {
    Q_OBJECT

public:
    /// Offers the topic first, unless its name is empty.
    ResetDialog(QWidget* parent, Workspace& workspace, const GroupLag& group, const QString& topic);

private:
    [[nodiscard]] Result<ResetRequest> request() const;
    void showValueField();
    void outdate();
    void preview();
    void showPlan(const Result<ResetPlan>& plan);

    GatedCluster m_cluster;

    QString m_group;
    QComboBox* m_topic;
    QLineEdit* m_partitions;
    QComboBox* m_to;
    QLineEdit* m_value;
    QWidget* m_fields;
    RowTable<ResetRow>* m_steps;
    DataTable* m_table;
    Banner* m_status;
    ResetPlan m_plan;
    QTimer m_pause;
    Task m_planning;
};

} // namespace topicscope
