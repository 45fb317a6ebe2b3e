#include "widgets/lab/workload_form.h"

#include "models/cluster/limits.h"
#include "models/diagnosis/sampler.h"
#include "models/lab/sample_value.h"
#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/file_dialogs.h"
#include "widgets/shared/topic_chooser.h"

#include <QPlainTextEdit>

namespace topicscope {

WorkloadForm::WorkloadForm(ScenarioEditor& editor, Workspace* workspace, Banner* messages)
    : m_editor(editor), m_workspace(workspace), m_messages(messages), m_form(ui::form()),
      m_topic(new TopicChooser("sampleTopic", workspace, workspace ? "Choose…" : "Needs a cluster")),
      m_sample(ui::button("Sample", "sampleKeys"))
{
    Scenario& scenario = editor.scenario();
    Workload& workload = scenario.workload;
    ui::fill(this, m_form, 0);

    addHeading("Topic");
    addRow("Partitions", editor.number("labPartitions", scenario.partitions, 1, limits::partitions), {});
    addHeading("Keys");
    addKeyRows();
    addListRows();
    addHeading("Producers");
    addRow("Count", editor.number("senders", scenario.senders.count, 1, limits::parallelism),
           "Records are dealt to them in turn. Flink's parallelism is on its own tab.");
    addRow("Rate", editor.number("rate", workload.rate, 1, limits::recordsPerSecond, " msg/s"),
           "Of all producers together.");
    addRow("Value size",
           editor.number("valueBytes", workload.valueBytes, SampleStamp::bytes, limits::valueBytes, " bytes"), {});
    addRow("batch.size",
           editor.number("batchBytes", scenario.senders.batchBytes, 1, limits::batchBytes, "client's default"),
           "In bytes. It shapes the sticky rules, and Pulsar's batches.");
    addRow("linger.ms", editor.number("lingerMs", scenario.senders.lingerMs, 0, limits::lingerMs, "client's default"),
           "It shapes the sticky rules. For Pulsar it is the batching delay.");
    addRow("Seed", editor.number("seed", workload.seed, 0, std::numeric_limits<int>::max()),
           "The same seed gives the same keys and the same simulation.");
}

void WorkloadForm::offerTopic(const QString& topic)
{
    m_topic->setTopic(topic);
}

void WorkloadForm::addRow(const QString& label, QWidget* field, const QString& tip, const std::function<bool()>& when)
{
    field->setToolTip(format::tooltip(tip));
    field->setMinimumSize(1, std::max(field->minimumHeight(), fontMetrics().height() + 12));
    if (label.isEmpty()) {
        m_form->addRow(field);
    } else {
        m_form->addRow(label, field);
    }
    if (when) {
        m_editor.follow(this, [this, field, when] { m_form->setRowVisible(field, when()); });
    }
}

void WorkloadForm::addHeading(const QString& text)
{
    QLabel* heading = ui::heading(text);
    heading->setContentsMargins(0, m_form->rowCount() > 0 ? ui::gap : 0, 0, 0);
    m_form->addRow(heading);
}

void WorkloadForm::addKeyRows()
{
    Workload& workload = m_editor.scenario().workload;
    const auto drawn = [&workload] {
        return workload.pattern == KeyPattern::Uniform || workload.pattern == KeyPattern::Zipf ||
               workload.pattern == KeyPattern::Template;
    };
    addRow("Source",
           m_editor.choice("keyPattern", workload.pattern,
                           {"No key", "Sequential", "Uniform", "Zipf", "UUID", "Template", "Pasted", "Text file",
                            "CSV column", "Live topic"}),
           "Sequential counts 1, 2, 3. Template takes its keys in turn, Uniform draws them evenly, and Zipf favours "
           "the first.");
    addRow("Template", m_editor.text("keyTemplate", workload.keyTemplate), "{n} stands for the key's number.",
           [&workload, drawn] { return drawn() && !workload.numericKeys(); });
    addRow("Distinct", m_editor.number("distinctKeys", workload.distinctKeys, 1, limits::workloadRecords), {}, drawn);
    addRow("Exponent", m_editor.fraction("zipfExponent", workload.zipfExponent, 5),
           "The higher, the hotter the first key. 0 is uniform.",
           [&workload] { return workload.pattern == KeyPattern::Zipf; });
    addRow("Records", m_editor.number("records", workload.records, 1, limits::workloadRecords), {},
           [&workload] { return !workload.listed(); });
    addRow(
        "Encoding", m_editor.choice("keyEncoding", workload.encoding, keyEncodingLabels),
        "Hashes cover the serialized bytes: 1 as text, as int32 and as int64 are three keys. Integers are big-endian.",
        [&workload] { return workload.pattern != KeyPattern::None && workload.pattern != KeyPattern::Sampled; });
}

void WorkloadForm::addListRows()
{
    Workload& workload = m_editor.scenario().workload;
    const auto is = [&workload](KeyPattern pattern) {
        return [&workload, pattern] { return workload.pattern == pattern; };
    };

    QPlainTextEdit* pasted = m_editor.lines("pastedKeys", workload.pasted, "One key on each line");
    pasted->setFixedHeight(fontMetrics().height() * 8);
    pasted->setTabChangesFocus(true);
    addRow({}, pasted, {}, is(KeyPattern::Pasted));

    QPushButton* browse = ui::button("…", "browseKeys", "segment");
    browse->setAccessibleName("Choose a file");
    connect(browse, &QPushButton::clicked, this, [this, &workload] {
        ui::askOpenPath(this, "All files (*)", [this, &workload](const QString& path) {
            workload.file = path;
            m_editor.publish();
        });
    });
    addRow("File", ui::panel(ui::row({{m_editor.text("keyFile", workload.file), 1}, browse})), {}, [&workload] {
        return workload.pattern == KeyPattern::TextFile || workload.pattern == KeyPattern::CsvColumn;
    });
    addRow("Column", m_editor.text("keyColumn", workload.column, "Its header"),
           "A header's name, or a number from 1 if the file has no header.", is(KeyPattern::CsvColumn));
    addRow("If empty", m_editor.choice("emptyText", workload.emptyText, {"Skip it", "Empty key", "Null key"}),
           "What an empty line or cell stands for.",
           [&workload] { return workload.listed() && workload.pattern != KeyPattern::Sampled; });

    addRow("Topic", m_topic, {}, is(KeyPattern::Sampled));
    addRow({}, m_sample,
           QString("Reads the keys of up to %1 recent records, and takes its partition count. No group is joined.")
               .arg(format::count(limits::sampledRecords)),
           is(KeyPattern::Sampled));
    m_sample->setEnabled(m_workspace != nullptr);
    connect(m_sample, &QPushButton::clicked, this, &WorkloadForm::sample);
}

void WorkloadForm::sample()
{
    const Topic* topic = m_workspace->metadata().find(m_topic->topic());
    m_sample->setText("Sample");
    m_messages->hide();
    if (m_sampling.running()) {
        m_sampling.cancel();
        return;
    }
    if (!topic) {
        m_messages->showMessage(Tone::Warning, "Choose a topic to sample.");
        return;
    }
    m_sample->setText("Sampling… (click to cancel)");
    m_sampling.run([cluster = m_workspace->cluster(),
                    topic = *topic](const std::stop_token& stop) { return sampleTopic(*cluster, topic, {}, stop); },
                   [this](const Result<TopicSample>& sample) {
                       m_sample->setText("Sample");
                       if (sample) {
                           useSample(*sample);
                       } else {
                           m_messages->showError(sample.error());
                       }
                   });
}

void WorkloadForm::useSample(const TopicSample& sample)
{
    if (!sample.caveats.isEmpty()) {
        m_messages->showMessage(Tone::Warning, sample.caveats.join(' '));
    }
    offerTopic(sample.topic);
    Scenario& scenario = m_editor.scenario();
    scenario.partitions = std::min(sample.partitions, limits::partitions);
    scenario.workload.pattern = KeyPattern::Sampled;
    scenario.workload.sampledTopic = sample.topic;
    scenario.workload.sampled = sample.keyList();
    m_editor.publish();
}

} // namespace topicscope
