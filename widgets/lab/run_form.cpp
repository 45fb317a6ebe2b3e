#include "widgets/lab/run_form.h"

#include "models/base/format.h"
#include "models/lab/trial_plan.h"
#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/topic_chooser.h"

namespace topicscope {

RunForm::RunForm(ScenarioEditor& editor, Workspace* workspace)
    : m_topic(new TopicChooser("runTopic", workspace, "A scratch topic"))
{
    Scenario& scenario = editor.scenario();
    RunSettings& run = scenario.run;
    m_topic->setToolTip("A scratch topic is created for the run, and removed afterwards.");
    QWidget* records = ui::captioned("Records", editor.number("runRecords", run.records, 1, limits::runRecords));
    QWidget* seconds = ui::captioned("Seconds", editor.number("runSeconds", run.seconds, 1, limits::runSeconds));
    QBoxLayout* what = ui::row(
        {{ui::captioned("Partitioner",
                        editor.choice("runPartitioner", run.partitioner,
                                      [&scenario] { return comparedOptions(scenario, "All on the Compare tab"); })),
          4},
         {ui::captioned("Write to", m_topic), 4},
         {ui::captioned("Speed", editor.choice("paced", run.paced, {"As fast as possible", "At the set rate"})), 4},
         {ui::captioned(
              "Send", editor.choice("runBound", run.bound, {"The workload once", "A number of records", "For a time"})),
          4},
         {records, 2},
         {seconds, 2}});

    QSpinBox* threads = editor.number("threads", run.threads, 2, limits::runThreads);
    threads->setAccessibleName("Threads");
    QBoxLayout* arrangements =
        ui::row({editor.flag("oneThread", run.oneThread, "One producer, one thread"),
                 editor.flag("sharedProducer", run.sharedProducer, "One shared producer"),
                 editor.flag("separateProducers", run.separateProducers, "A producer for each thread"),
                 {},
                 ui::mutedLabel("Threads"),
                 threads});

    const ProducerTraits producer = workspace ? workspace->dialect().producers() : ProducerTraits();
    QBoxLayout* settings = ui::row({});
    if (producer.javaProducer) {
        settings->addWidget(ui::captioned("Client for Java partitioners",
                                          editor.choice("javaClient", run.javaProducer,
                                                        {"An emulation (librdkafka)", "The real Java producer"})),
                            1);
    }
    for (const ProducerOption& option : producerOptions()) {
        if (!producer.unusedOptions.contains(option.name) && !routingSettingNames.contains(option.name)) {
            settings->addWidget(
                ui::captioned(producer.optionNames.value(option.name, option.name), editor.setting(option)), 1);
        }
    }
    ui::fill(this, ui::column({what, arrangements, settings}), 0);

    editor.follow(this, [&run, records, seconds, threads] {
        records->setVisible(run.bound == RunBound::Records);
        seconds->setVisible(run.bound == RunBound::Seconds);
        threads->setEnabled(run.sharedProducer || run.separateProducers);
    });
}

QString RunForm::topic() const
{
    return m_topic->topic();
}

} // namespace topicscope
