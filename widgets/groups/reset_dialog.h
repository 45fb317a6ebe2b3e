#pragma once

#include "models/tables/group_tables.h"
#include "models/workspace/workspace.h"
#include "widgets/shared/change_dialog.h"

#include <QTimer>

class QComboBox;
class QLineEdit;

namespace topicscope {

class DataTable;

/// Resets a group's offsets to exactly what the preview shows, then reads them back.
class ResetDialog : public ChangeDialog {
    Q_OBJECT

public:
    /// Preselects `topic`, unless it is empty.
    ResetDialog(QWidget* parent, Workspace& workspace, const GroupLag& group, const QString& topic);

private:
    [[nodiscard]] Result<ResetRequest> request() const;
    void showValueField();
    void invalidatePreview();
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
