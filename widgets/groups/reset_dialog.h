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
    /// Starts from the selected partitions, by topic. An empty list selects a whole topic.
    ResetDialog(QWidget* parent, Workspace& workspace, const GroupLag& group,
                const QMap<QString, QList<int>>& selected);

    /// Previews a skip of the one record at the commit.
    void proposeSkip();

private:
    [[nodiscard]] Result<ResetRequest> request() const;
    void showValueField();
    void invalidatePreview();
    void preview();
    void showPlan(const Result<ResetPlan>& plan);

    GatedCluster m_cluster;

    QString m_group;
    /// The scope of the first entry of `m_topic`, if the selection spans topics.
    QMap<QString, QList<int>> m_acrossTopics;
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
