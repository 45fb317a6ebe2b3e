#pragma once

#include "models/diagnosis/resize.h"
#include "models/workspace/workspace.h"
#include "widgets/shared/change_dialog.h"

class QLabel;
class QSpinBox;

namespace topicscope {

class CountChart;
class PartitionerBox;
class SpreadChart;
class StatTile;

/// Adds partitions to a topic, with a preview of the effect. The user can confirm before the preview is ready.
class ResizeDialog : public ChangeDialog {
    Q_OBJECT

public:
    ResizeDialog(QWidget* parent, Workspace& workspace, const Topic& topic);

signals:
    void grown(int partitions);

private:
    struct Preview;

    QWidget* buildPreview();
    void receiveSample(const Result<SharedDiagnosis>& found);
    void recompute();
    void present(const Preview& preview);
    void showWarnings();

    int m_partitions;
    int m_sentTotal = 0;
    QSpinBox* m_total;
    PartitionerBox* m_partitioner;
    QLabel* m_basis;
    QProgressBar* m_sampling;
    StatTile* m_movedKeys;
    StatTile* m_movedTraffic;
    StatTile* m_skew;
    StatTile* m_busiest;
    SpreadChart* m_loads;
    CountChart* m_counts;
    QWidget* m_preview;
    Banner* m_warning;
    SharedDiagnosis m_diagnosis;
    std::optional<ResizeRisks> m_risks;
    bool m_pinned = false;
    Task m_sampleTask;
    Task m_riskTask;
    Task m_previewTask;
};

} // namespace topicscope
