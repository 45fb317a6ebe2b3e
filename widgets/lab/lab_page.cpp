#include "widgets/lab/lab_page.h"

#include "widgets/lab/spread_chart.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"

#include <QComboBox>

namespace topicscope {

LabPage::LabPage(ClusterMonitor& monitor)
    : LivePage(monitor), m_topic(new QComboBox), m_pattern(new QComboBox), m_partitioner(new QComboBox),
      m_rate(ui::numberBox("rate", 1, limits::recordsPerSecond, 2000, " msg/s")),
      m_start(ui::button("Start…", "startRun", "primary")), m_status(ui::mutedLabel({}, "runStatus")),
      m_banner(new Banner("labBanner")), m_chart(new SpreadChart("runChart", true))
{
    m_topic->setObjectName("labTopic");
    m_pattern->addItems({"No key", "Uniform", "Zipf"});
    m_pattern->setCurrentIndex(static_cast<int>(KeyPattern::Zipf));
    for (const Partitioner& partitioner : partitioners()) {
        m_partitioner->addItem(partitioner.name());
    }
    QFormLayout* form = ui::form();
    form->addRow("Topic", m_topic);
    form->addRow("Keys", m_pattern);
    form->addRow("Rate", m_rate);
    form->addRow("Partitioner", m_partitioner);
    m_inputs = ui::panel(form);
    ui::fill(this,
             ui::column(
                 {ui::heading("Lab", 1.4),
                  m_banner,
                  {ui::row({ui::column({m_inputs, m_start, {}}), {ui::card(ui::column({m_status, {m_chart, 1}})), 1}}),
                   1}}));
    for (QComboBox* box : {m_topic, m_pattern, m_partitioner}) {
        connect(box, &QComboBox::currentIndexChanged, this, &LabPage::predictSpread);
    }
    connect(m_rate, &QSpinBox::valueChanged, this, &LabPage::predictSpread);
    connect(m_start, &QPushButton::clicked, this, &LabPage::confirmStart);
}

void LabPage::useTopic(const QString& topic)
{
    refresh();
    m_topic->setCurrentText(topic);
}

void LabPage::refresh()
{
    for (const Topic& topic : monitor().metadata().topics) {
        if (!topic.internal && m_topic->findText(topic.name) < 0) {
            m_topic->addItem(topic.name);
        }
    }
    const Topic* topic = monitor().metadata().find(m_topic->currentText());
    if ((topic ? topic->partitionCount() : 0) != m_partitions) {
        predictSpread();
    }
}

void LabPage::predictSpread()
{
    if (m_trial.running()) {
        return;
    }
    const Topic* topic = monitor().metadata().find(m_topic->currentText());
    m_partitions = topic ? topic->partitionCount() : 0;
    m_start->setEnabled(false);
    if (m_partitions == 0) {
        return;
    }
    const Workload workload{.pattern = static_cast<KeyPattern>(m_pattern->currentIndex()), .rate = m_rate->value()};
    m_prediction.run(
        [workload, name = topic->name, partitions = m_partitions,
         partitioner = &partitioners()[m_partitioner->currentIndex()]](const std::stop_token&) {
            const auto keys = std::make_shared<KeyStream>(*generateKeys(workload));
            return SendPlan{.topic = name,
                            .keys = keys,
                            .prediction =
                                std::make_shared<Prediction>(predict(*partitioner, *keys, workload, partitions)),
                            .rate = workload.rate,
                            .maxRecords = workload.records};
        },
        [this](SendPlan plan) {
            m_plan = std::move(plan);
            m_chart->setBars({m_plan.prediction->counts});
            m_status->setText("Predicted skew " + format::skew(Load::of(m_plan.prediction->counts).skew()));
            m_start->setEnabled(true);
        });
}

void LabPage::confirmStart()
{
    if (m_trial.running()) {
        m_stop.request_stop();
        return;
    }
    auto* dialog = new ChangeDialog(this, "Write sample records to " + m_plan.topic, "Start");
    dialog->requireTyping(m_plan.topic);
    connect(dialog, &QDialog::accepted, this, &LabPage::start);
    dialog->openFor([]() -> ChangeDialog::Change { return [](const std::stop_token&) { return Result<>(); }; });
}

void LabPage::start()
{
    m_stop = {};
    m_inputs->setEnabled(false);
    m_start->setText("Stop");
    m_trial.start([this, cluster = monitor().cluster(), plan = m_plan, stop = m_stop](const TaskContext& task) {
        const std::stop_callback forward(task.stop(), [&stop] { stop.request_stop(); });
        const auto report = [&](const TrialProgress& progress) {
            task.post([this, progress] {
                m_chart->setBars({progress.sending.predicted, progress.observed});
                m_status->setText(format::count(progress.sending.report.delivered) + " delivered");
            });
        };
        task.post([this, result = runTrial(*cluster, plan, report, stop.get_token()).map([](const auto&) {})] {
            m_banner->showResult(result);
            m_inputs->setEnabled(true);
            m_start->setText("Start…");
        });
    });
}

} // namespace topicscope
