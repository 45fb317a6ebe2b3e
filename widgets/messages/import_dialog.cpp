#include "widgets/messages/import_dialog.h"

#include "models/base/bytes.h"
#include "models/cluster/limits.h"
#include "models/messages/scan_request.h"
#include "models/tables/record_table.h"
#include "widgets/messages/format_picker.h"
#include "widgets/messages/partitioner_box.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/file_dialogs.h"
#include "widgets/shared/profile_badge.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>

namespace topicscope {
namespace {

/// The entries above the partitioners.
enum Placement { AsInFile, ByHand };

QString progressText(const ImportStatus& status)
{
    return status.checking ? "Checking: " + format::counted(status.records, "record") : status.summary();
}

} // namespace

ImportDialog::ImportDialog(QWidget* parent, Workspace& workspace, QString topic)
    : QDialog(parent), m_workspace(workspace), m_topic(std::move(topic)), m_file(ui::textBox("importFile")),
      m_format(ui::comboBox("importFormat")), m_separator(ui::textBox("keySeparator", "None: no keys")),
      m_keyColumn(ui::textBox("importKeyColumn", "key")), m_valueColumn(ui::textBox("importValueColumn", "value")),
      m_partitioner(new PartitionerBox("importPartitioner", {"As in the file", "By hand"},
                                       [](const Partitioner& each) { return !each.userCode(); })),
      m_partition(ui::numberBox("importPartition", 0, limits::partitions, 0)),
      m_rate(ui::numberBox("importRate", 0, limits::recordsPerSecond, 0, " msg/s")),
      m_timestamps(ui::comboBox("importTimestamps")),
      m_keyFormat(new FormatPicker("importKeyFormat", workspace.registry() != nullptr, "As they are")),
      m_valueFormat(new FormatPicker("importValueFormat", workspace.registry() != nullptr, "As they are")),
      m_preview(new RowTable(columns(workspace.dialect()))), m_result(new Banner("importResult", false)),
      m_progress(ui::busyBar()), m_status(ui::shrinkable(ui::mutedLabel({}, "importStatus"))),
      m_close(ui::button("Close", "cancel")), m_send(ui::button("Send", "sendFile", "primary")),
      m_background(ui::button("Continue in the background", "importInBackground")),
      m_saveFailed(ui::button({}, "saveFailed")), m_saveUnknown(ui::button({}, "saveUnknown"))
{
    auto* table = new DataTable("importPreview", "The first records", m_preview);
    table->setEmptyText("The file's first records appear here. The whole file is checked before anything is sent.");
    m_options = buildOptions();
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Import into " + m_topic);
    ui::fill(this, ui::column({clusterBand(parent),
                               ui::shrinkable(ui::heading(windowTitle(), 1.2)),
                               m_options,
                               {table, 1},
                               m_result,
                               m_progress,
                               ui::row({{m_status, 1}, m_saveFailed, m_saveUnknown, m_background, m_close, m_send})}));
    resize(fontMetrics().horizontalAdvance('0') * 110, fontMetrics().height() * 40);
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setAutoDefault(false);
    }
    m_pause.setSingleShot(true);
    m_pause.setInterval(250);
    m_pause.callOnTimeout(this, &ImportDialog::check);
    m_background->hide();
    m_background->setToolTip(
        "The Activity page shows the import's progress. This dialog reopens if a record is not delivered.");
    connect(m_background, &QPushButton::clicked, this, &QDialog::hide);
    m_saveFailed->setToolTip(
        "Saves the records that were definitely not stored, as JSON Lines that you can import again.");
    m_saveUnknown->setToolTip(
        "Saves the records that the broker may have stored. Sending them again may duplicate them.");
    connect(m_saveFailed, &QPushButton::clicked, this, [this] { saveForRetry(Undelivered::NotStored); });
    connect(m_saveUnknown, &QPushButton::clicked, this, [this] { saveForRetry(Undelivered::Unknown); });
    connect(m_send, &QPushButton::clicked, this, &ImportDialog::send);
    connect(m_close, &QPushButton::clicked, this, &ImportDialog::reject);
    schedule();
}

std::vector<Column<ImportDialog::PreviewRow>> ImportDialog::columns(const Dialect& dialect)
{
    using Row = PreviewRow;
    return {
        partitionColumn<Row>([](const Row& row) { return *row.partition; }),
        {"Time", 23,
         [](const Row& row) {
             if (row.timestamp > 0) {
                 return Cell{timeText(*row.timestamp, Qt::LocalTime)};
             }
             return Cell{row.timestamp ? "(none)" : "when sent", Tone::Muted};
         }},
        {"Key", 18, [](const Row& row) { return rawPreviewCell(row.Draft::key); }},
        {"Value", -16, [](const Row& row) { return rawPreviewCell(row.value); }},
        countColumn<Row>(dialect.text(Phrase::Headers), 10, [](const Row& row) { return std::ssize(row.headers); })};
}

QWidget* ImportDialog::buildOptions()
{
    m_format->addItems({"Lines", "JSON Lines", "CSV"});
    m_timestamps->addItems({"As in the file", "When sent"});
    m_partitioner->choose(m_workspace.dialect().producers().defaultPartitioner);
    m_rate->setSpecialValueText("No limit");
    m_separator->setToolTip("Write \\t for a tab.");
    m_file->setAccessibleName("File");
    QPushButton* browse = ui::button("Browse…", "browseImport", "segment");
    connect(browse, &QPushButton::clicked, this,
            [this] { ui::askOpenPath(this, "All files (*)", [this](const QString& path) { m_file->setText(path); }); });
    connect(m_file, &QLineEdit::textChanged, this, [this](const QString& path) {
        m_format->setCurrentIndex(static_cast<int>(RecordFile::guessFormat(path)));
    });
    QWidget* options = ui::panel(
        ui::column({ui::row({{ui::captioned("File", ui::panel(ui::row({{m_file, 1}, browse}))), 4},
                             {ui::captioned("Format", m_format), 1},
                             {ui::captioned("Key separator", m_separator), 1},
                             {ui::captioned("Key column", m_keyColumn), 1},
                             {ui::captioned("Value column", m_valueColumn), 1}}),
                    ui::row({{ui::captioned("Partition", ui::panel(ui::row({{m_partitioner, 1}, m_partition}))), 2},
                             {ui::captioned("Timestamps", m_timestamps), 1},
                             {ui::captioned("Encode keys", m_keyFormat), 1},
                             {ui::captioned("Encode values", m_valueFormat), 1},
                             {ui::captioned("Rate", m_rate), 1}})}));
    for (const QLineEdit* box : {m_file, m_separator, m_keyColumn, m_valueColumn}) {
        connect(box, &QLineEdit::textChanged, this, &ImportDialog::schedule);
    }
    for (const QComboBox* box : std::initializer_list<QComboBox*>{m_format, m_partitioner, m_timestamps}) {
        connect(box, &QComboBox::currentIndexChanged, this, &ImportDialog::schedule);
    }
    for (const FormatPicker* picker : {m_keyFormat, m_valueFormat}) {
        connect(picker, &FormatPicker::changed, this, &ImportDialog::schedule);
    }
    connect(m_partition, &QSpinBox::valueChanged, this, &ImportDialog::schedule);
    m_timestamps->parentWidget()->setVisible(m_workspace.dialect().producers().senderTime ==
                                             ProducerTraits::SenderTime::Timestamp);
    return options;
}

ImportRequest ImportDialog::request() const
{
    const int placement = m_partitioner->currentIndex();
    return {{m_file->text(), static_cast<FileFormat>(m_format->currentIndex()), m_separator->text(),
             m_keyColumn->text().trimmed(), m_valueColumn->text().trimmed()},
            m_topic,
            placement > ByHand ? m_partitioner->partitioner() : &partitioners().front(),
            placement == ByHand ? std::optional(m_partition->value()) : std::nullopt,
            placement == AsInFile,
            m_timestamps->currentIndex() == 1,
            m_rate->value() > 0 ? std::optional(m_rate->value()) : std::nullopt,
            {m_keyFormat->choice(), m_valueFormat->choice()},
            m_workspace.registry()};
}

void ImportDialog::schedule()
{
    const auto format = static_cast<FileFormat>(m_format->currentIndex());
    m_separator->parentWidget()->setVisible(format == FileFormat::Lines);
    m_keyColumn->parentWidget()->setVisible(format == FileFormat::Csv);
    m_valueColumn->parentWidget()->setVisible(format == FileFormat::Csv);
    m_partition->setVisible(m_partitioner->currentIndex() == ByHand);
    m_checking.cancel();
    m_saveFailed->hide();
    m_saveUnknown->hide();
    m_send->setEnabled(false);
    m_send->setText("Send");
    m_send->show();
    m_progress->hide();
    m_pause.start();
}

void ImportDialog::check()
{
    m_result->hide();
    if (m_file->text().isEmpty()) {
        m_preview->setRows({});
        return;
    }
    m_checking.start([this, cluster = m_workspace.cluster(), asked = request()](const TaskContext& task) {
        const auto progress = [&](const ImportStatus& status) { task.post([this, status] { showProgress(status); }); };
        task.post([this, result = checkImport(cluster, asked, progress, task.stop())] { finishCheck(result); });
    });
}

void ImportDialog::send()
{
    m_result->hide();
    m_send->setEnabled(false);
    m_options->setEnabled(false);
    m_close->setText("Stop");
    m_background->show();
    const auto work = [this, cluster = m_workspace.cluster(), asked = request()](const JobContext& job) {
        const auto progress = [&](const ImportStatus& status) {
            job.report(status.checking ? 0 : status.progress, progressText(status));
            job.tellPage([this, status] { showProgress(status); });
        };
        const auto result = runImport(cluster, asked, progress, job.stop());
        job.tellPage([this, result, stopped = job.stop().stop_requested()] { finishSending(result, stopped); });
        if (!result) {
            return JobResult::of(result.error());
        }
        return job.resultOf(result->complete(), QStringList(result->summary()) + result->shortfall());
    };
    m_job = m_workspace.jobs().start(
        QString("Import %1 into %2").arg(QFileInfo(m_file->text()).fileName(), shortName(m_topic)), this, work);
}

void ImportDialog::showProgress(const ImportStatus& status)
{
    ui::showProgress(m_progress, status.progress);
    m_status->setText(progressText(status));
}

void ImportDialog::finishCheck(const Result<ImportStatus>& result)
{
    m_progress->hide();
    m_status->clear();
    std::vector<PreviewRow> rows;
    for (const Draft& draft : result ? result->preview : std::vector<Draft>()) {
        rows.push_back({draft, static_cast<int>(rows.size())});
    }
    m_preview->setRows(std::move(rows));
    if (!result) {
        m_result->showError(result.error());
        return;
    }
    const QString records = format::counted(result->records, "record");
    const bool objected = !result->objection.isEmpty();
    const QStringList notes =
        (objected ? QStringList{result->objection + " Choose a format under Encode keys or Encode values."}
                  : QStringList()) +
        result->notes;
    m_result->showMessage(notes.isEmpty() ? Tone::Normal : Tone::Warning,
                          QString("Checked %1. Nothing is sent yet.").arg(records), notes.join('\n'));
    m_send->setText("Send " + records + (objected ? " anyway" : ""));
    m_send->setEnabled(result->records > 0);
}

void ImportDialog::finishSending(const Result<ImportStatus>& result, bool stopped)
{
    m_job.clear();
    if (isHidden() && (stopped || !result || result->complete())) {
        deleteLater();
        return;
    }
    if (isHidden()) {
        // Only this dialog can save the records for another try.
        open();
        // The user may be typing elsewhere, and a space must not press Close.
        setFocus();
    }
    m_progress->hide();
    m_status->clear();
    m_background->hide();
    m_options->setEnabled(true);
    m_close->setText("Close");
    if (result) {
        m_result->showMessage(result->complete() ? Tone::Good : Tone::Warning, result->summary(),
                              (result->shortfall() + result->report.notes).join('\n'));
        m_outcome = *result;
        // The buttons that save take its room.
        m_send->setVisible(result->complete());
        for (const auto& [button, kind, noun] : {std::tuple{m_saveFailed, Undelivered::NotStored, "undelivered record"},
                                                 {m_saveUnknown, Undelivered::Unknown, "unconfirmed record"}}) {
            button->setText(QString("Save %1…").arg(format::counted(countOf(kind, m_outcome), noun)));
            button->setVisible(countOf(kind, m_outcome) > 0);
        }
    } else {
        m_result->showMessage(Tone::Bad, "Nothing was sent.", result.error().text());
        m_send->setEnabled(true);
    }
}

void ImportDialog::saveForRetry(Undelivered kind)
{
    const QString stem = QFileInfo(m_file->text()).completeBaseName();
    ui::askSavePath(this, stem + (kind == Undelivered::Unknown ? "-unknown.jsonl" : "-not-stored.jsonl"),
                    "JSON Lines (*.jsonl)", [this, kind](const QString& path) {
                        m_workspace.jobs().start(
                            "Save to " + QFileInfo(path).fileName(), this,
                            [this, kind, path, file = request().file, outcome = m_outcome](const JobContext& job) {
                                const auto saved = saveUndelivered(kind, file, outcome, path);
                                const JobResult result =
                                    saved ? JobResult{JobState::Done,
                                                      QString("Saved %1 to %2.")
                                                          .arg(format::counted(countOf(kind, outcome), "record"), path)}
                                          : JobResult::of(saved.error());
                                job.tellPage([this, result] {
                                    ui::showCell(m_status,
                                                 {result.text, result.state == JobState::Done ? Tone::Muted : Tone::Bad,
                                                  result.text});
                                });
                                return result;
                            });
                    });
}

void ImportDialog::reject()
{
    if (m_job) {
        m_job->stop();
    } else {
        QDialog::reject();
    }
}

} // namespace topicscope
