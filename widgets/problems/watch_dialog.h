#pragma once

#include "models/workspace/workspace.h"
#include "widgets/shared/change_dialog.h"

class QCheckBox;
class QSpinBox;

namespace topicscope {

/// Edits a cluster's thresholds, mutes, notifications and history. It changes nothing on the cluster.
class WatchDialog : public ChangeDialog {
public:
    WatchDialog(QWidget* parent, Workspace& workspace);

private:
    class ThresholdRow;

    void addThreshold(const Threshold& threshold);
    [[nodiscard]] Result<> save();

    Workspace& m_workspace;
    QWidget* m_noThresholds;
    QWidget* m_thresholdList;
    QSpinBox* m_diskPercent;
    QCheckBox* m_notifications;
    QCheckBox* m_unmute;
    QCheckBox* m_history;
    QSpinBox* m_historyMiB;
    std::vector<ThresholdRow*> m_thresholds;
};

} // namespace topicscope
