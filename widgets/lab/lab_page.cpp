#include "widgets/lab/lab_page.h"

#include "models/base/files.h"
#include "models/cluster/limits.h"
#include "models/diagnosis/diagnosis.h"
#include "models/diagnosis/producer_findings.h"
#include "models/lab/scenario_file.h"
#include "widgets/lab/class_tab.h"
#include "widgets/lab/compare_tab.h"
#include "widgets/lab/flink_tab.h"
#include "widgets/lab/key_tab.h"
#include "widgets/lab/readers_tab.h"
#include "widgets/lab/rekey_tab.h"
#include "widgets/lab/run_tab.h"
#include "widgets/lab/script_tab.h"
#include "widgets/lab/workload_form.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/file_dialogs.h"

#include <QMenu>
#include <QProgressBar>
#include <QScrollArea>
#include <QTabWidget>

#include <ranges>

namespace topicscope {
namespace {

const QString scenarioFilter = "Scenarios (*.json)";

/// The parts of a scenario that take effort to enter again.
QStringList typedText(const Scenario& scenario)
{
    return {scenario.script.source, scenario.workload.pasted};
}

} // namespace

LabPage::LabPage(Workspace* workspace)
    : m_messages(new Banner("labBanner")), m_notes(new Banner("scenarioNotes")),
      m_problem(new Banner("workloadProblem", false)), m_busy(ui::busyBar()),
      m_form(new WorkloadForm(m_editor, workspace, m_messages)), m_tabs(new QTabWidget),
      m_run(new RunTab(m_editor, workspace)), m_rekey(new RekeyTab(m_editor))
{
    m_keptText = typedText(m_editor.scenario());
    addTabs();
    QPushButton* examples = ui::button("Examples ▾", "examples");
    QPushButton* openButton = ui::button("Open…", "openScenario");
    QPushButton* saveButton = ui::button("Save…", "saveScenario");
    QPushButton* exports = ui::button("Export ▾", "exportLab");
    examples->setMenu(buildExamples());
    exports->setMenu(buildExports());
    openButton->setShortcut(QKeySequence::Open);
    saveButton->setShortcut(QKeySequence::Save);
    m_busy->setFixedWidth(90);
    QScrollArea* inputs = ui::scrolling(m_form);
    inputs->setFixedWidth(fontMetrics().horizontalAdvance('0') * 29);
    QBoxLayout* body =
        ui::row({inputs, {ui::column({buildOldSettingsNote(), m_problem, {ui::scrolling(m_tabs), 1}}), 1}});
    body->setSpacing(ui::pageMargin);
    ui::fill(this,
             ui::column(
                 {ui::row({ui::heading("Partitioner lab", 1.4), m_busy, {}, examples, openButton, saveButton, exports}),
                  m_messages,
                  m_notes,
                  {body, 1}}));

    connect(openButton, &QPushButton::clicked, this,
            [this] { ui::askOpenPath(this, scenarioFilter, [this](const QString& path) { open(path); }); });
    connect(saveButton, &QPushButton::clicked, this,
            [this] { ui::askSavePath(this, m_path, scenarioFilter, [this](const QString& path) { save(path); }); });
    connect(&m_editor, &ScenarioEditor::changed, this, &LabPage::scheduleAnalysis);
    // m_pause debounces keystrokes. m_slow shows the busy bar only if the analysis takes a while.
    m_pause.setSingleShot(true);
    m_pause.setInterval(60);
    m_pause.callOnTimeout(this, &LabPage::analyseNow);
    m_slow.setSingleShot(true);
    m_slow.setInterval(200);
    m_slow.callOnTimeout(this, [this] {
        m_busy->show();
        std::ranges::for_each(m_analysisTabs, &AnalysisTab::markOutdated);
    });
    m_editor.scenario().run.javaProducer = true;
    if (const ProducerTraits producer = workspace ? workspace->dialect().producers() : ProducerTraits();
        !producer.labPartitioners.isEmpty()) {
        m_editor.scenario().partitioners = producer.labPartitioners;
        m_editor.scenario().readers.assignment = producer.labReaders;
    }
    m_editor.publish();
}

void LabPage::addTabs()
{
    auto* compare = new CompareTab(m_editor);
    auto* flink = new FlinkTab(m_editor);
    auto* readers = new ReadersTab(m_editor);
    auto* script = new ScriptTab(m_editor);
    auto* javaClass = new ClassTab(m_editor);

    m_analysisTabs = {compare, m_rekey, flink, readers, script, javaClass};
    m_tabs->setObjectName("labTabs");
    // In the order of labTabNames.
    for (const auto& [title, tab] :
         std::initializer_list<std::pair<const char*, QWidget*>>{{"Compare", compare},
                                                                 {"Another key", m_rekey},
                                                                 {"One key", new KeyTab(m_editor)},
                                                                 {"Flink sink", flink},
                                                                 {"Readers", readers},
                                                                 {"Script", script},
                                                                 {"Java class", javaClass},
                                                                 {"Run", m_run}}) {
        tab->layout()->setContentsMargins(0, ui::gap, 0, 0);
        m_tabs->addTab(tab, title);
    }
    connect(m_rekey, &RekeyTab::runRequested, this, [this] { showTab("run"); });
    connect(javaClass, &ClassTab::rerunRequested, this, [this] { m_analysed.reset(); });
}

void LabPage::showTab(const QString& name)
{
    m_tabs->setCurrentIndex(static_cast<int>(labTabNames.indexOf(name)));
}

QWidget* LabPage::buildOldSettingsNote()
{
    SettingLists& kept = m_editor.scenario().senders.predictedWith;
    QLabel* text = ui::shrinkable(ui::note({}, "oldSettings"));
    QPushButton* merge = ui::button("Predict with the run's settings", "mergeSettings");
    merge->setToolTip("Predicts with the settings on the left, as a run does.");
    QWidget* note = ui::panel(ui::row({{text, 1}, merge}));
    note->setParent(this);
    m_editor.follow(this, [&kept, text, note] {
        QStringList parts;
        for (const auto& [name, value] : kept.asKeyValueRange()) {
            parts.append(value.isEmpty() ? "each client's default " + name : name + '=' + value);
        }
        text->setText(QString("This older scenario runs with the settings on the left, but predicts with %1.")
                          .arg(parts.join(", ")));
        note->setVisible(!kept.isEmpty());
    });
    connect(merge, &QPushButton::clicked, this, [this, &kept] {
        kept.clear();
        m_editor.publish();
    });
    return note;
}

void LabPage::useTopic(const Topic& topic)
{
    m_editor.scenario().partitions = std::clamp(topic.partitionCount(), 1, limits::partitions);
    m_form->offerTopic(topic.name);
    m_editor.publish();
}

void LabPage::useSample(const Diagnosis& diagnosis, const SampleRequest& request, const QString& tab)
{
    QStringList& compared = m_editor.scenario().partitioners;
    for (const Writer& writer : std::views::reverse(diagnosis.authorship.writers)) {
        compared.prepend(typicalUser(*writer.likeliest).id);
    }
    compared.removeDuplicates();
    compared = compared.mid(0, limits::comparedPartitioners);
    m_notes->hide();
    m_form->sample(diagnosis.sample.topic, request);
    showTab(tab);
}

void LabPage::useProducer(const SampledProducer& producer, const ProducerCensus& census, const SampleRequest& request)
{
    copyProducerSettings(producer, census, m_editor.scenario());
    m_run->reset();
    const QString who =
        producer.id == SampledProducer::noId ? "the producers without an id" : QString("producer %1").arg(producer.id);
    m_notes->showMessage(Tone::Normal,
                         QString("These are the settings of %1. Record batches do not store batch.size and "
                                 "linger.ms, so those two settings are estimated or left blank.")
                             .arg(who));
    m_form->sample(census.sample.topic, request);
    showTab(producer.pinned ? "flink" : "run");
}

Result<Script> LabPage::script()
{
    if (!m_editor.scenario().scriptAllowed) {
        return fail(ErrorKind::NotAuthorized, "The lab's script has not been allowed to run.", {},
                    "Read it on the lab's Script tab first.");
    }
    return m_editor.scenario().script;
}

void LabPage::showEvent(QShowEvent* /*event*/)
{
    scheduleAnalysis();
}

QMenu* LabPage::buildExamples()
{
    auto* menu = new QMenu(this);
    for (const QString& path : exampleScenarios()) {
        const QString title = loadScenario(path).map(&Scenario::title).value_or(path);
        menu->addAction(title, this, [this, path] { open(path); })->setObjectName("example:" + title);
    }
    return menu;
}

QMenu* LabPage::buildExports()
{
    auto* menu = new QMenu(this);
    const auto addCsv = [&](const QString& text, const QString& file, const std::function<QByteArray()>& content) {
        QAction* action = menu->addAction(text, this, [this, file, content] {
            ui::askSavePath(this, file, "CSV (*.csv)", [this, csv = content()](const QString& path) {
                m_messages->showResult(writeFile(path, csv), "Saved " + path);
            });
        });
        action->setObjectName("export:" + file);
        return action;
    };
    QAction* predictions =
        addCsv("Predictions (CSV)…", "predictions.csv", [this] { return predictionsCsv(*m_analysis); });
    QAction* trials = addCsv("Trials (CSV)…", "trials.csv", [this] { return trialsCsv(m_run->results()); });
    QAction* spreads = addCsv("Predicted and observed (CSV)…", "observed.csv",
                              [this] { return trialPartitionsCsv(m_run->results()); });
    menu->addAction(
            "This tab (PNG)…", this,
            [this] {
                ui::askSavePath(
                    this, "lab.png", "PNG (*.png)",
                    [this, picture = ui::titled(m_tabs->currentWidget()->grab(),
                                                "Partitioner lab: " + m_tabs->tabText(m_tabs->currentIndex()))](
                        const QString& path) { m_messages->showResult(ui::savePng(picture, path), "Saved " + path); });
            })
        ->setObjectName("export:lab.png");
    connect(menu, &QMenu::aboutToShow, this, [this, predictions, trials, spreads] {
        predictions->setEnabled(m_analysis != nullptr);
        trials->setEnabled(!m_run->results().trials.empty());
        spreads->setEnabled(trials->isEnabled());
    });
    return menu;
}

void LabPage::open(const QString& path)
{
    if (exampleScenarios().contains(path)) {
        offer(loadScenario(path), path);
        return;
    }
    m_opening.run([path](const std::stop_token&) { return loadScenario(path); },
                  [this, path](const Result<Scenario>& scenario) { offer(scenario, path); });
}

void LabPage::offer(const Result<Scenario>& scenario, const QString& path)
{
    if (!scenario) {
        m_messages->showError(scenario.error());
        return;
    }
    if (typedText(m_editor.scenario()) == m_keptText) {
        adopt(*scenario, path);
        return;
    }
    auto* dialog = new ChangeDialog(this, "Open another scenario", "Discard and open", "danger");
    dialog->warn("Your script or pasted keys are not saved.", "Opening another scenario replaces them.");
    connect(dialog, &QDialog::accepted, this, [this, scenario, path] { adopt(*scenario, path); });
    dialog->openLocally({});
}

void LabPage::adopt(const Scenario& opened, const QString& path)
{
    m_keptText = typedText(opened);
    m_run->reset();
    m_messages->hide();
    m_notes->hide();
    if (!opened.title.isEmpty() || !opened.notes.isEmpty()) {
        m_notes->showMessage(Tone::Normal, opened.title.left(200), opened.notes.simplified().left(1000));
    }
    m_path = exampleScenarios().contains(path) ? "scenario.json" : path;
    m_form->cancelSampling();
    // The examples leave it to the user whether Java's producer is the real one.
    const bool javaProducer =
        exampleScenarios().contains(path) ? m_editor.scenario().run.javaProducer : opened.run.javaProducer;
    m_editor.scenario() = opened;
    m_editor.scenario().run.javaProducer = javaProducer;
    m_analysed.reset();
    m_editor.publish();
    showTab(opened.tab);
}

void LabPage::save(const QString& path)
{
    Scenario scenario = m_editor.scenario();
    scenario.tab = labTabNames[m_tabs->currentIndex()];
    m_path = path;
    // With a topic's records in it, a scenario may have hundreds of megabytes.
    m_saving.run(
        [scenario, path](const std::stop_token&) { return saveScenario(scenario, path); },
        [this, scenario, path](const Result<>& saved) {
            m_keptText = saved ? typedText(scenario) : m_keptText;
            const bool hasRecords = scenario.workload.pattern == KeyPattern::Sampled && scenario.workload.contents;
            m_messages->showResult(
                saved,
                "Saved " + path + (hasRecords ? ". The file holds the sampled records, including their values." : ""));
        });
}

void LabPage::scheduleAnalysis()
{
    if (isVisible()) {
        m_pause.start();
    }
}

void LabPage::analyseNow()
{
    if (m_form->sampling()) {
        m_task.cancel();
        m_analysed.reset();
        m_problem->hide();
        m_slow.start();
        m_rekey->setAnalysis(nullptr);
        m_rekey->showAbsence("Reading the topic's records…");
        return;
    }
    Scenario scenario = m_editor.scenario();
    scenario.run = {};
    if (std::exchange(m_analysed, scenario) == scenario) {
        return;
    }
    m_slow.start();
    m_task.run([scenario, previous = m_analysis](
                   const std::stop_token& stop) { return analyse(scenario, stop, previous ? *previous : Analysis()); },
               [this](const Result<Analysis>& analysis) { present(analysis); });
}

void LabPage::present(const Result<Analysis>& analysis)
{
    m_slow.stop();
    m_busy->hide();
    if (analysis) {
        m_problem->hide();
    } else {
        m_problem->showError(analysis.error(), Tone::Warning);
        m_rekey->showAbsence({});
    }
    m_analysis = analysis ? std::make_shared<Analysis>(*analysis) : nullptr;
    for (AnalysisTab* tab : m_analysisTabs) {
        tab->setAnalysis(m_analysis);
    }
}

} // namespace topicscope
