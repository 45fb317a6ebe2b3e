#include "widgets/messages/sample_data_dialog.h"

#include "models/cluster/limits.h"
#include "models/messages/schema_template.h"
#include "models/messages/topic_readers.h"
#include "models/messages/value_template.h"
#include "models/tables/record_table.h"
#include "widgets/messages/format_picker.h"
#include "widgets/messages/partitioner_box.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/code_box.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/profile_badge.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

const QString exampleValueTemplate = R"({"order":{{counter}},"user":"{{key}}",
 "status":"{{choice open|paid|paid|refunded}}",
 "amount":{{decimal 1 500 2}},"time":"{{time}}"})";

/// What a topic's schemas call for.
struct DraftedTemplates {
    TopicFormats formats;
    /// Empty if the keys have no schema.
    QString key;
    QString value;
};

Result<DraftedTemplates> draftTemplates(const GatedCluster& cluster, const ImportRequest& request,
                                        const std::stop_token& stop)
{
    const TopicReaders readers = TopicReaders::find(*cluster, request.topic, request.registry, stop);
    DraftedTemplates drafted{request.formats};
    drafted.formats.key = readers.key ? readers.key->format : drafted.formats.key;
    drafted.formats.value =
        readers.value && !drafted.formats.value.needsSchema() ? readers.value->format : drafted.formats.value;
    if (!drafted.formats.value.needsSchema()) {
        return fail(ErrorKind::NotFound, "No schema was found for the topic's values.", readers.notes.join(' '),
                    "Choose a schema file under Encode values.");
    }
    return Codecs::open(drafted.formats, request.topic, {request.registry, cluster->topicSchemas()})
        .and_then([&](const Codecs& codecs) {
            drafted.key = readers.key ? templateFromSchema(*codecs.key, stop).value_or("") : "";
            return templateFromSchema(*codecs.value, stop).map([&](const QString& value) {
                drafted.value = value;
                return drafted;
            });
        });
}

} // namespace

SampleDataDialog::SampleDataDialog(QWidget* parent, Workspace& workspace, QString topic)
    : QDialog(parent), m_workspace(workspace), m_topic(std::move(topic)), m_key(ui::textBox("sampleKey", "No key")),
      m_value(new CodeBox("sampleValue", "Value template")),
      m_keyFormat(new FormatPicker("sampleKeyFormat", workspace.registry() != nullptr, "As they are")),
      m_valueFormat(new FormatPicker("sampleValueFormat", workspace.registry() != nullptr, "As they are")),
      m_partitioner(
          new PartitionerBox("samplePartitioner", {}, [](const Partitioner& each) { return !each.userCode(); })),
      m_amount(ui::numberBox("sampleAmount", 1, limits::generatedRecords, 1000)),
      m_unit(ui::choices("sampleUnit", {"records", "seconds"})),
      m_rate(ui::numberBox("sampleRate", 0, limits::recordsPerSecond, 100, " msg/s")),
      m_seed(ui::numberBox("sampleSeed", 0, std::numeric_limits<int>::max(), 1)), m_preview(new RowTable(columns())),
      m_result(new Banner("sampleResult", false)), m_progress(ui::busyBar()),
      m_status(ui::shrinkable(ui::mutedLabel({}, "sampleStatus"))),
      m_background(ui::button("Continue in the background", "sampleInBackground")),
      m_close(ui::button("Close", "cancel")), m_send(ui::button("Send", "sendSample", "primary")),
      m_options(buildOptions())
{
    auto* table = new DataTable("samplePreview", "The first records", m_preview);
    table->setEmptyText("The first records appear here.");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Send sample data to " + m_topic);
    ui::fill(this, ui::column({clusterBand(parent),
                               ui::shrinkable(ui::heading(windowTitle(), 1.2)),
                               m_options,
                               {table, 1},
                               m_result,
                               m_progress,
                               ui::row({{m_status, 1}, m_background, m_close, m_send})}));
    resize(fontMetrics().horizontalAdvance('0') * 125, fontMetrics().height() * 42);
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setAutoDefault(false);
    }
    m_pause.setSingleShot(true);
    m_pause.setInterval(250);
    m_pause.callOnTimeout(this, [this] {
        m_checking.run([cluster = m_workspace.cluster(), asked = request(), wanted = data()](
                           const std::stop_token& stop) { return previewSampleData(cluster, asked, wanted, stop); },
                       [this](const Result<ImportStatus>& checked) { showPreview(checked); });
    });
    m_background->hide();
    m_background->setToolTip("The Activity page shows the progress, and lets you stop the job.");
    connect(m_background, &QPushButton::clicked, this, &QDialog::accept);
    connect(m_send, &QPushButton::clicked, this, &SampleDataDialog::send);
    connect(m_close, &QPushButton::clicked, this, &SampleDataDialog::reject);
    schedule();
    draftFromSchema(true);
}

std::vector<Column<SampleDataDialog::PreviewRow>> SampleDataDialog::columns()
{
    using Row = PreviewRow;
    return {partitionColumn<Row>([](const Row& row) { return *row.draft.partition; }),
            {"Key", 18, [](const Row& row) { return rawPreviewCell(row.draft.key); }},
            {"Value", -16, [](const Row& row) { return rawPreviewCell(row.draft.value); }}};
}

QWidget* SampleDataDialog::buildOptions()
{
    m_key->setText("user-{{zipf 1000}}");
    m_value->showText(exampleValueTemplate, CodeBox::Syntax::Json);
    m_partitioner->choose(m_workspace.dialect().producers().defaultPartitioner);
    m_rate->setSpecialValueText("No limit");
    m_unit->setAccessibleName("Records or seconds");
    m_amount->setAccessibleName("How much to send");
    QLabel* help = ui::mutedLabel(ValueTemplate::help());
    help->setFont(ui::codeFont());
    help->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QPushButton* fromSchema = ui::button("From the schema", "sampleFromSchema");
    connect(fromSchema, &QPushButton::clicked, this, [this] { draftFromSchema(false); });
    connect(m_unit, &QComboBox::currentIndexChanged, this, [this](int unit) {
        m_amount->setMaximum(unit == 0 ? limits::generatedRecords : limits::generatedSeconds);
        m_amount->setValue(unit == 0 ? 1000 : 60);
    });
    connect(m_key, &QLineEdit::textChanged, this, &SampleDataDialog::schedule);
    connect(m_value, &QPlainTextEdit::textChanged, this, &SampleDataDialog::schedule);
    for (const QComboBox* box : std::initializer_list<QComboBox*>{m_partitioner, m_unit}) {
        connect(box, &QComboBox::currentIndexChanged, this, &SampleDataDialog::schedule);
    }
    for (const FormatPicker* picker : {m_keyFormat, m_valueFormat}) {
        connect(picker, &FormatPicker::changed, this, &SampleDataDialog::schedule);
    }
    connect(m_valueFormat, &FormatPicker::changed, this, [this] {
        if (m_valueFormat->choice().needsSchema()) {
            draftFromSchema(true);
        }
    });
    for (const QSpinBox* box : {m_amount, m_seed}) {
        connect(box, &QSpinBox::valueChanged, this, &SampleDataDialog::schedule);
    }
    QWidget* options =
        ui::panel(ui::column({ui::row({{ui::column({ui::captioned("Key", ui::panel(ui::row({{m_key, 1}, fromSchema}))),
                                                    ui::mutedLabel("Value"),
                                                    {m_value, 1}}),
                                        1},
                                       help}),
                              ui::row({{ui::captioned("Send", ui::panel(ui::row({{m_amount, 1}, m_unit}))), 3},
                                       {ui::captioned("Rate", m_rate), 2},
                                       {ui::captioned("Partitioner", m_partitioner), 3},
                                       {ui::captioned("Encode keys", m_keyFormat), 2},
                                       {ui::captioned("Encode values", m_valueFormat), 2},
                                       {ui::captioned("Seed", m_seed), 1}})}));
    options->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    return options;
}

ImportRequest SampleDataDialog::request() const
{
    return {.topic = m_topic,
            .partitioner = m_partitioner->partitioner(),
            .rate = m_rate->value() > 0 ? std::optional(m_rate->value()) : std::nullopt,
            .formats = {m_keyFormat->choice(), m_valueFormat->choice()},
            .registry = m_workspace.registry()};
}

SampleData SampleDataDialog::data() const
{
    SampleData wanted{.keyTemplate = m_key->text(), .valueTemplate = ui::exactText(*m_value), .seed = m_seed->value()};
    (m_unit->currentIndex() == 0 ? wanted.count : wanted.seconds) = m_amount->value();
    return wanted;
}

void SampleDataDialog::draftFromSchema(bool quietly)
{
    m_drafting.run([cluster = m_workspace.cluster(),
                    asked = request()](const std::stop_token& stop) { return draftTemplates(cluster, asked, stop); },
                   [this, quietly](const Result<DraftedTemplates>& drafted) {
                       if (!drafted && !quietly) {
                           m_result->showError(drafted.error(), Tone::Warning);
                       }
                       if (!drafted || m_job || (quietly && ui::exactText(*m_value) != exampleValueTemplate)) {
                           return;
                       }
                       m_keyFormat->setChoice(drafted->formats.key);
                       m_valueFormat->setChoice(drafted->formats.value);
                       m_key->setText(drafted->key.isEmpty() ? m_key->text() : drafted->key);
                       // One member on each line.
                       m_value->setPlainText(
                           QString(drafted->value).replace(QRegularExpression(R"(,(?="[^"\\]*":))"), ",\n "));
                   });
}

void SampleDataDialog::schedule()
{
    m_checking.cancel();
    m_send->setEnabled(false);
    m_pause.start();
}

void SampleDataDialog::showPreview(const Result<ImportStatus>& checked)
{
    std::vector<PreviewRow> rows;
    for (const Draft& draft : checked ? checked->preview : std::vector<Draft>()) {
        rows.push_back({draft, static_cast<int>(rows.size())});
    }
    m_preview->setRows(std::move(rows));
    m_send->setEnabled(checked.has_value());
    if (!checked) {
        m_result->showError(checked.error());
        return;
    }
    const bool objected = !checked->objection.isEmpty();
    const QStringList notes =
        (objected ? QStringList{checked->objection + " Choose a format under Encode keys or Encode values."}
                  : QStringList()) +
        checked->notes;
    m_result->showMessage(notes.isEmpty() ? Tone::Normal : Tone::Warning,
                          "Nothing is sent yet. Sent records stay in the topic, and its consumers receive them.",
                          notes.join('\n'));
    const SampleData wanted = data();
    m_send->setText((wanted.count ? "Send " + format::counted(*wanted.count, "record")
                                  : "Send for " + format::duration(*wanted.seconds)) +
                    (objected ? " anyway" : ""));
}

void SampleDataDialog::send()
{
    m_result->hide();
    m_send->setEnabled(false);
    m_options->setEnabled(false);
    m_close->setText("Stop");
    m_background->show();
    const auto work = [this, cluster = m_workspace.cluster(), asked = request(),
                       wanted = data()](const JobContext& job) {
        const auto progress = [&](const ImportStatus& status) {
            const QString text = format::counted(status.report.delivered, "record") + " delivered";
            job.report(status.progress, text);
            job.tellPage([this, share = status.progress, text] {
                ui::showProgress(m_progress, share);
                m_status->setText(text);
            });
        };
        const auto result = sendSampleData(cluster, asked, wanted, progress, job.stop());
        job.tellPage([this, result] { finish(result); });
        if (!result) {
            return JobResult::of(result.error());
        }
        const JobState ended = result->complete() ? JobState::Done : JobState::Incomplete;
        return JobResult{job.stop().stop_requested() ? JobState::Stopped : ended,
                         (QStringList(result->summary()) + result->shortfall()).join('\n')};
    };
    m_job = m_workspace.jobs().start("Sample data for " + shortName(m_topic), this, work);
}

void SampleDataDialog::finish(const Result<ImportStatus>& result)
{
    m_job.clear();
    m_progress->hide();
    m_status->clear();
    m_background->hide();
    m_options->setEnabled(true);
    m_send->setEnabled(true);
    m_close->setText("Close");
    if (result) {
        m_result->showMessage(result->complete() ? Tone::Good : Tone::Warning, result->summary(),
                              (result->shortfall() + result->report.notes).join('\n'));
    } else {
        m_result->showMessage(Tone::Bad, "Nothing was sent.", result.error().text());
    }
}

void SampleDataDialog::reject()
{
    if (m_job) {
        m_job->stop();
    } else {
        QDialog::reject();
    }
}

} // namespace topicscope
