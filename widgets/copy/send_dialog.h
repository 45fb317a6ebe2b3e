#pragma once

#include "models/tables/copy_tables.h"
#include "widgets/copy/send_form.h"

#include <QDialog>

class QBoxLayout;
class QLabel;
class QProgressBar;
class QPushButton;

namespace topicscope {

class Banner;
class DataTable;

/// Previews a copy or a redrive, runs it as a job, and resumes it if it was interrupted.
class SendDialog : public QDialog {
public:
    SendDialog(QWidget* parent, const SendSubject& subject);

    /// During a run, stops it and stays open.
    void reject() override;

private:
    [[nodiscard]] Result<CopyRequest> request() const;
    void schedule();
    void check();
    void warnOfRepeat(const Activity& earlier);
    void finishCheck(const Result<CopyStatus>& result, std::vector<SentRow> rows);
    void send(bool resume);
    void finishSending(const Result<CopyStatus>& result, bool stopped);
    void showProgress(const CopyStatus& status);
    void showOutcome(const CopyStatus& status, Tone tone);
    void fitResult();

    Workspace& m_source;
    QBoxLayout* m_bandPlace;
    QWidget* m_band = nullptr;
    SendForm* m_form;
    RowTable<LetterGroupRow>* m_groups;
    DataTable* m_groupTable;
    RowTable<SentRow>* m_preview;
    DataTable* m_previewTable;
    Banner* m_repeat;
    Banner* m_result;
    QWidget* m_resultArea;
    QProgressBar* m_progress;
    QLabel* m_status;
    QPushButton* m_background;
    QPushButton* m_close;
    QPushButton* m_send;
    QPushButton* m_resume;
    std::optional<CopyProgress> m_previewedRanges;
    /// Lets the user finish typing.
    QTimer m_pause;
    Task m_checking;
    QPointer<Job> m_job;
    /// Whether the latest run was a resumption.
    bool m_resumed = false;
};

} // namespace topicscope
