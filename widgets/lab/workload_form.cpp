#include "widgets/lab/workload_form.h"

#include "models/cluster/limits.h"
#include "models/lab/sample_value.h"
#include "models/messages/format_store.h"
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
    ui::fill(this, m_form, 0);
    // Keeps the fields clear of the scroll bar.
    m_form->setContentsMargins(0, 0, ui::gap / 2, 0);

    addHeading("Topic");
    addRow("Partitions", editor.number("labPartitions", scenario.partitions, 1, limits::partitions), {});
    addRow("Brokers", editor.number("flinkBrokers", scenario.flink.brokers, 1, limits::parallelism),
           "How many brokers lead the partitions. A Java producer sends each broker's batches together.");
    addRow("Weigh by", editor.choice("weighBy", scenario.weighByBytes, {"Records", "Bytes"}),
           "Whether predicted loads are measured in records or in bytes.");
    addHeading("Keys");
    addKeyRows();
    addListRows();
    addSampleRows();
    addHeading("Producers");
    addProducerRows();
}

void WorkloadForm::addProducerRows()
{
    Scenario& scenario = m_editor.scenario();
    Workload& workload = scenario.workload;
    addRow("Count", m_editor.number("senders", scenario.senders.count, 1, limits::parallelism),
           "The number of producers. Records go to the producers round-robin. Flink's parallelism is on its own tab.");
    addRow("Rate", m_editor.number("rate", workload.rate, 1, limits::recordsPerSecond, " msg/s"),
           "The combined rate of all producers.");
    addRow("Value size",
           m_editor.number("valueBytes", workload.valueBytes, SampleStamp::bytes, limits::valueBytes, " bytes"), {},
           [&workload] { return workload.pattern != KeyPattern::Sampled || !workload.contents; });
    for (const ProducerOption& option : producerOptions()) {
        if (routingSettingNames.contains(option.name)) {
            QLineEdit* values = m_editor.setting(option);
            addRow(QString(option.name).remove(".type"), values, {});
        }
    }
    addRow("Seed", m_editor.number("seed", workload.seed, 0, std::numeric_limits<int>::max()),
           "The same seed gives the same keys and the same simulation.");
}

void WorkloadForm::offerTopic(const QString& topic)
{
    m_topic->setTopic(topic);
}

void WorkloadForm::addRow(const QString& label, QWidget* field, const QString& tip, const std::function<bool()>& when)
{
    if (!tip.isEmpty()) {
        field->setToolTip(format::tooltip(tip));
    }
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
           "Sequential counts 1, 2, 3. Template cycles through its keys in order. Uniform picks keys at random, with "
           "equal probability. Zipf favours "
           "the first keys.");
    addRow("Template", m_editor.text("keyTemplate", workload.keyTemplate), "{n} stands for the key's number.",
           [&workload, drawn] { return drawn() && !workload.numericKeys(); });
    addRow("Distinct", m_editor.number("distinctKeys", workload.distinctKeys, 1, limits::workloadRecords), {}, drawn);
    addRow("Exponent", m_editor.fraction("zipfExponent", workload.zipfExponent, 5),
           "A higher exponent makes the first key hotter. 0 is uniform.",
           [&workload] { return workload.pattern == KeyPattern::Zipf; });
    addRow("Records", m_editor.number("records", workload.records, 1, limits::workloadRecords), {},
           [&workload] { return !workload.listed(); });
    addRow("Encoding", m_editor.choice("keyEncoding", workload.encoding, keyEncodingLabels),
           "Hashes cover the serialized bytes: the number 1 as text, as int32 and as int64 gives three different keys. "
           "Integers are big-endian.",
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
    addRow("Column", m_editor.text("keyColumn", workload.column, "Column name"),
           "The column's name, or its number (counting from 1) if the file has no header row.",
           is(KeyPattern::CsvColumn));
    addRow("If empty", m_editor.choice("emptyText", workload.emptyText, {"Skip it", "Empty key", "Null key"}),
           "What an empty line or cell stands for.",
           [&workload] { return workload.listed() && workload.pattern != KeyPattern::Sampled; });
}

void WorkloadForm::addSampleRows()
{
    Workload& workload = m_editor.scenario().workload;
    const auto sampled = [&workload] { return workload.pattern == KeyPattern::Sampled; };
    addRow("Topic", m_topic, {}, sampled);
    addRow({}, m_sample,
           QString("Reads up to %1 recent records with their values and headers, and uses the topic's partition count. "
                   "No consumer "
                   "group is joined.")
               .arg(format::count(limits::sampledRecords)),
           sampled);
    m_sample->setEnabled(m_workspace != nullptr);
    connect(m_sample, &QPushButton::clicked, this,
            [this] { sampling() ? cancelSampling() : sample(m_topic->topic(), {}); });

    QLabel* key = ui::shrinkable(ui::label({}, "keyInUse"));
    key->setWordWrap(true);
    QAbstractButton* drop = ui::closeButton("Go back to the current key");
    drop->setObjectName("dropKey");
    m_editor.follow(
        key, [key, &workload] { ui::showCell(key, {workload.rekey.name(), Tone::Normal, workload.rekey.name()}); });
    connect(drop, &QAbstractButton::clicked, this, [this, &workload] {
        workload.rekey = {};
        m_editor.publish();
    });
    addRow("Keyed by", ui::panel(ui::row({{key, 1}, drop})), {},
           [&workload, sampled] { return sampled() && !workload.rekey.isToday(); });
}

void WorkloadForm::cancelSampling()
{
    m_sampling.cancel();
    m_sample->setText("Sample");
    m_editor.publish();
}

void WorkloadForm::sample(const QString& topic, const SampleRequest& request)
{
    const Topic* found = m_workspace->metadata().find(topic);
    m_messages->hide();
    if (!found) {
        m_messages->showMessage(Tone::Warning, "Choose a topic to sample.");
        return;
    }
    offerTopic(topic);
    m_sample->setText("Sampling… (click to cancel)");
    const FormatChoice format = FormatStore(m_workspace->profile().bootstrapServers)
                                    .load()
                                    .value_or(QHash<QString, TopicFormats>())
                                    .value(topic)
                                    .value;
    m_sampling.run(
        [cluster = m_workspace->cluster(), sources = m_workspace->schemaSources(), topic = *found, request,
         format](const std::stop_token& stop) {
            return Codec::open(format, {topic.name, Part::Value}, sources)
                .and_then(
                    [&](const auto& codec) { return sampleTopic(*cluster, topic, request.withContents(codec), stop); })
                .map([&](TopicSample sample) {
                    return std::pair(withoutWindows(std::move(sample)), readResizeRisks(*cluster, topic.name, stop));
                });
        },
        [this](const Result<std::pair<TopicSample, ResizeRisks>>& result) {
            if (result) {
                useSample(result->first, result->second);
            } else {
                m_messages->showError(result.error());
            }
            m_sample->setText("Sample");
            m_editor.publish();
        });
    Workload& workload = m_editor.scenario().workload;
    workload.pattern = KeyPattern::Sampled;
    // If the sample fails, the previous topic's records must not be shown as this topic's.
    if (workload.sampledTopic != topic) {
        TopicSample{topic}.fill(workload);
    }
    m_editor.publish();
}

void WorkloadForm::useSample(const TopicSample& sample, const ResizeRisks& risks)
{
    if (const QStringList warnings = risks.warningsForAnotherKey() + sample.caveats; !warnings.isEmpty()) {
        m_messages->showMessage(Tone::Warning, warnings.join(' '));
    }
    Scenario& scenario = m_editor.scenario();
    scenario.partitions = std::min(sample.partitions, limits::partitions);
    scenario.readers.topic = sample.topic;
    scenario.readers.count =
        risks.consumers > 0 ? std::min(risks.consumers, limits::parallelism) : scenario.readers.count;
    sample.fill(scenario.workload);
}

} // namespace topicscope
