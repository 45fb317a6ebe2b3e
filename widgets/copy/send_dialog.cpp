#include "widgets/copy/send_dialog.h"

#include "models/copy/last_redrive.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/profile_badge.h"

#include <QProgressBar>
#include <QScrollArea>

namespace topicscope {
namespace {

/// A longer copy is checked as it runs. A redrive's preview reads all, since it must name every destination.
constexpr std::int64_t previewedCopyRecords = 200'000;

std::vector<SentRow> previewRowsOf(const CopyRequest& request, const CopyStatus& status, const Masks& masks,
                                   const std::stop_token& stop)
{
    const QString& topic = request.scan.topics.name;
    const Codecs codecs = Codecs::open(request.scan.formatsOf(topic), topic, {request.source.registry, nullptr})
                              .value_or(*Codecs::open({}));
    for (const Record& record : status.preview) {
        std::vector<HeaderView> headers;
        codecs.prepare(record.view(headers), stop);
    }
    return sentRows(status.preview, codecs, masks);
}

} // namespace

SendDialog::SendDialog(QWidget* parent, const SendSubject& subject)
    : QDialog(parent), m_source(subject.source), m_bandPlace(ui::column({})), m_form(new SendForm(subject)),
      m_groups(new RowTable(letterGroupColumns())),
      m_groupTable(new DataTable("letterGroups", "Dead letters by exception", m_groups)),
      m_preview(new RowTable(sentColumns(subject.source.dialect()))),
      m_previewTable(new DataTable("sendPreview", "The first records", m_preview)),
      m_repeat(new Banner("sendRepeat", false)), m_result(new Banner("sendOutcome", false)),
      m_resultArea(ui::scrolling(m_result)), m_progress(ui::busyBar()),
      m_status(ui::shrinkable(ui::mutedLabel({}, "sendStatus"))),
      m_background(ui::button("Continue in the background", "sendInBackground")),
      m_close(ui::button("Close", "cancel")), m_send(ui::button("Send", "startSending", "primary")),
      m_resume(ui::button("Resume", "resumeSending", "primary"))
{
    const QString from = subject.read.topics.name.isEmpty() ? "several topics" : shortName(subject.read.topics.name);
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle((subject.redrive ? "Redrive the dead letters of " : "Send records of ") + from);
    QLabel* choose = ui::note("Each record goes back to its original topic, without the dead-letter headers. To send "
                              "only some, select their exceptions.");
    m_groupTable->setEmptyText("No dead letters so far.");
    m_resultArea->setFocusPolicy(Qt::NoFocus);
    ui::fill(this, ui::column({m_bandPlace,
                               ui::shrinkable(ui::heading(windowTitle(), 1.2)),
                               m_form,
                               choose,
                               m_repeat,
                               {m_groupTable, 1},
                               {m_previewTable, 1},
                               m_resultArea,
                               m_progress,
                               ui::row({{m_status, 1}, m_background, m_close, m_send, m_resume})}));
    choose->setVisible(subject.redrive);
    m_previewTable->showColumnIf(0, subject.redrive);
    m_groupTable->setVisible(subject.redrive);
    resize(fontMetrics().horizontalAdvance('0') * 120, fontMetrics().height() * 45);
    for (QPushButton* button : {m_background, m_close, m_send, m_resume}) {
        button->setAutoDefault(false);
    }
    m_resultArea->hide();
    m_background->hide();
    m_background->setToolTip("The Activity page shows the progress. This dialog reopens if a record is not delivered.");
    m_pause.setSingleShot(true);
    m_pause.setInterval(250);
    m_pause.callOnTimeout(this, &SendDialog::check);
    connect(m_form, &SendForm::changed, this, &SendDialog::schedule);
    connect(m_groupTable, &DataTable::selectedKeyChanged, this, &SendDialog::schedule);
    connect(m_background, &QPushButton::clicked, this, &QDialog::hide);
    connect(m_close, &QPushButton::clicked, this, &SendDialog::reject);
    connect(m_send, &QPushButton::clicked, this, [this] { send(false); });
    connect(m_resume, &QPushButton::clicked, this, [this] { send(true); });
    m_form->focusFirstChoice();
    schedule();
}

Result<CopyRequest> SendDialog::request() const
{
    return m_form->request().map([this](CopyRequest request) {
        for (const QString& key : m_groupTable->selectedKeys()) {
            request.letterGroups.insert(m_groups->find(key)->group);
        }
        return request;
    });
}

void SendDialog::schedule()
{
    if (const Workspace* destination = m_form->destination()) {
        markConnection(this, destination->profile());
        delete std::exchange(m_band, clusterBand(this));
        m_bandPlace->addWidget(m_band);
    }
    m_checking.cancel();
    m_send->setText("Send");
    m_send->setEnabled(false);
    m_resume->hide();
    m_repeat->hide();
    m_progress->hide();
    m_status->clear();
    m_pause.start();
}

void SendDialog::check()
{
    const auto asked = request();
    m_resultArea->hide();
    if (!asked) {
        finishCheck(Failure(asked.error()), {});
        return;
    }
    m_previewTable->setEmptyText("Checking…");
    m_checking.start([this, asked = *asked, masks = m_source.workbench().masks()](const TaskContext& task) {
        const auto progress = [&](const CopyStatus& status) { task.post([this, status] { showProgress(status); }); };
        if (const auto earlier = lastRedrive(asked)) {
            task.post([this, earlier = *earlier] { warnOfRepeat(earlier); });
        }
        const auto result =
            previewCopy(asked, asked.isRedrive() ? INT64_MAX : previewedCopyRecords, progress, task.stop());
        task.post(
            [this, result, rows = result ? previewRowsOf(asked, *result, masks, task.stop()) : std::vector<SentRow>()] {
                finishCheck(result, rows);
            });
    });
}

void SendDialog::warnOfRepeat(const Activity& earlier)
{
    m_repeat->showMessage(
        Tone::Warning,
        QString("This topic was already redriven at %1.").arg(earlier.time.toLocalTime().toString("yyyy-MM-dd HH:mm")),
        "Dead letters stay in their topic, so any that were sent then would be sent again. To leave them out, select "
        "other exceptions, or read from a later time.");
}

void SendDialog::showProgress(const CopyStatus& status)
{
    ui::showProgress(m_progress, status.scan.progress);
    m_status->setText(status.summary() + (status.scan.delays.empty() ? "" : " Waiting for the source."));
}

void SendDialog::showOutcome(const CopyStatus& status, Tone tone)
{
    m_form->offerFor(status);
    m_result->showMessage(tone, status.summary(), status.details(100).join('\n'));
    fitResult();
}

/// A long account scrolls, so that the buttons stay on the screen.
void SendDialog::fitResult()
{
    m_resultArea->show();
    m_result->layout()->activate();
    const int wrapped = m_result->heightForWidth(width() - 3 * ui::pageMargin);
    m_resultArea->setFixedHeight(std::clamp(wrapped, fontMetrics().height() * 3, fontMetrics().height() * 9));
}

void SendDialog::finishCheck(const Result<CopyStatus>& result, std::vector<SentRow> rows)
{
    m_progress->hide();
    m_status->clear();
    m_preview->setRows(std::move(rows));
    m_previewTable->setEmptyText(result ? "There is nothing to send."
                                        : "The first records appear here, as they would be sent.");
    if (!result) {
        if (result.error().kind != ErrorKind::Cancelled) {
            m_result->showError(result.error());
            fitResult();
        }
        return;
    }
    m_groups->setRows(letterGroupRows(*result));
    m_previewedRanges = result->ranges;
    showOutcome(*result, result->complete() && result->details().isEmpty() ? Tone::Normal : Tone::Warning);
    const bool writable = !isInReadOnlyConnection(this);
    const std::int64_t sendable = result->records - result->refused;
    const QString records = result->sampled ? "all" : format::counted(sendable, "record");
    m_send->setText(result->earlier ? "Start over"
                                    : "Send " + records + (result->schemaWarnings.isEmpty() ? "" : " anyway"));
    m_send->setEnabled(writable && sendable > 0 && !result->error && (result->refused == 0 || request()->skipRefused));
    m_resume->setVisible(writable && result->earlier);
    const char* masked = m_source.workbench().masks().empty() ? "" : "Masked fields are sent with their real values.";
    m_status->setText(writable ? masked : "The destination's connection is read-only.");
}

void SendDialog::send(bool resume)
{
    auto asked = request();
    if (!asked) {
        finishCheck(Failure(asked.error()), {});
        return;
    }
    asked->resume = resume;
    asked->previewedRanges = m_previewedRanges;
    m_resultArea->hide();
    m_send->setEnabled(false);
    m_resume->hide();
    m_form->setEnabled(false);
    m_groupTable->setEnabled(false);
    m_close->setText("Stop");
    m_background->show();
    m_job = m_source.jobs().start(asked->title(), this, [this, asked = *asked](const JobContext& job) {
        const auto progress = [&](const CopyStatus& status) {
            job.report(status.scan.progress, status.summary());
            job.tellPage([this, status] { showProgress(status); });
        };
        const auto result = runCopy(asked, progress, job.stop());
        job.tellPage([this, result, stopped = job.stop().stop_requested()] { finishSending(result, stopped); });
        if (!result) {
            return JobResult::of(result.error());
        }
        return job.resultOf(result->complete(), QStringList(result->summary()) + result->details());
    });
    m_resumed = resume;
}

void SendDialog::finishSending(const Result<CopyStatus>& result, bool stopped)
{
    m_job.clear();
    if (isHidden() && (stopped || (result && result->complete() && result->progress.doubtfulLines().isEmpty()))) {
        deleteLater();
        return;
    }
    if (isHidden()) {
        open();
        // The user may be typing elsewhere, and a space must not press a button.
        setFocus();
    }
    m_progress->hide();
    m_status->clear();
    m_background->hide();
    m_form->setEnabled(true);
    m_groupTable->setEnabled(true);
    m_close->setText("Close");
    m_resume->setVisible(result ? result->resumable() : m_resumed);
    m_send->setEnabled(!result && !m_resumed);
    if (result) {
        showOutcome(*result, result->complete() ? Tone::Good : Tone::Warning);
    } else {
        m_result->showMessage(Tone::Bad, "Nothing was sent.", result.error().text());
        fitResult();
    }
}

void SendDialog::reject()
{
    if (m_job) {
        m_job->stop();
    } else {
        QDialog::reject();
    }
}

} // namespace topicscope
