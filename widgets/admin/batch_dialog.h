#pragma once

#include "models/tables/batch_tables.h"
#include "models/workspace/workspace.h"
#include "widgets/shared/change_dialog.h"

#include <QTimer>

class QLineEdit;

namespace topicscope {

class DataTable;

/// Previews a batch of changes, and makes them as a job of the workspace. It closes if every change was made, and
/// otherwise stays open with each item's result.
class BatchDialog : public ChangeDialog {
    Q_OBJECT

public:
    /// Runs on a worker thread, so it must not touch the dialog.
    using Planner = std::function<Result<Batch>(const std::stop_token&)>;

    /// `noun` is what the batch changes, such as "topic". `messages` gets the summary of a success, and may be null.
    BatchDialog(QWidget* parent, Workspace& workspace, const QString& title, const QString& action, QString noun,
                Banner* messages, const char* look = "primary");

    /// Call once, after any fields have been added to the body. Shows the dialog.
    void openWith(const Result<Planner>& planner);
    /// Replaces the preview after an edit. With an error, the fields are not ready for one.
    void preview(const Result<Planner>& planner);
    /// During the job, the first call stops it, and the dialog stays open to report the outcome.
    void reject() override;

signals:
    /// The job has ended, and may have changed something.
    void applied();

protected:
    void submit() override;

private:
    void showPlan(Result<Batch> planned);
    void showResults(const Batch& batch, const Result<>& outcome);
    void showSelected();
    void judge();
    void enableFields(bool enabled);
    [[nodiscard]] QString confirmationText() const;

    Workspace& m_workspace;
    QString m_noun;
    QPointer<Banner> m_messages;
    Banner* m_summary;
    BatchTable* m_rows;
    DataTable* m_table;
    QLabel* m_selected;
    QLabel* m_prompt;
    QLineEdit* m_typed;
    QPushButton* m_background;
    /// Absent while no preview is on screen.
    std::optional<Batch> m_batch;
    Planner m_planner;
    /// The widgets that were enabled before the job began.
    QList<QWidget*> m_lockedFields;
    QTimer m_pause;
    Task m_planning;
    QPointer<Job> m_job;
};

} // namespace topicscope
