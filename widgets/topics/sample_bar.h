#pragma once

#include "models/base/task.h"
#include "models/diagnosis/sampler.h"
#include "widgets/shared/time_range.h"

#include <QComboBox>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QWidget>

namespace topicscope {

/// Chooses which of a topic's records to sample, starts and stops the sampling, and says what was read.
class SampleBar : public QWidget {
    Q_OBJECT

public:
    /// `name` starts the names of its widgets.
    explicit SampleBar(const QString& name);

    [[nodiscard]] SampleRequest request() const;
    /// Offers and selects a stretch of its own, or without a range withdraws it. Emits no signal.
    void setRange(const std::optional<TimeRange>& range);
    /// Cancels the sampling. `extent` says what the tab shows, and is empty if it shows nothing.
    void showIdle(const QString& extent);
    /// Runs `work` with a function that takes its progress. The work posts its own result, and then calls `showIdle`.
    void start(const std::function<void(const TaskContext&, const std::function<void(double)>& progress)>& work);
    [[nodiscard]] bool sampling() const { return m_task.running(); }

signals:
    void sampleRequested();

private:
    QComboBox* m_stretch;
    QPushButton* m_button;
    QProgressBar* m_progress;
    QLabel* m_label;
    QString m_extent;
    TimeRange m_range;
    Task m_task;
};

} // namespace topicscope
