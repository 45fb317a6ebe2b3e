#include "widgets/lab/lab_page.h"

#include "models/base/files.h"
#include "models/cluster/limits.h"
#include "models/diagnosis/diagnosis.h"
#include "models/lab/scenario_file.h"
#include "widgets/lab/compare_tab.h"
#include "widgets/lab/flink_tab.h"
#include "widgets/lab/key_tab.h"
#include "widgets/lab/readers_tab.h"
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
      m_run(new RunTab(m_editor, workspace)), m_analysisTabs{new CompareTab(m_editor), new FlinkTab(m_editor),
                                                             new ReadersTab(m_editor), new ScriptTab(m_editor)}
{
    m_keptText = typedText(m_editor.scenario());
    m_tabs->setObjectName("labTabs");
    for (const auto& [title, tab] :
         std::initializer_list<std::pair<const char*, QWidget*>>{{"Compare", m_analysisTabs[0]},
                                                                 {"One key", new KeyTab(m_editor)},
                                                                 {"Flink sink", m_analysisTabs[1]},
                                                                 {"Who reads it", m_analysisTabs[2]},
                                                                 {"Script", m_analysisTabs[3]},
                                                                 {"Run", m_run}}) {
        tab->layout()->setContentsMargins(0, ui::gap, 0, 0);
        m_tabs->addTab(tab, title);
    }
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
    inputs->setFixedWidth(fontMetrics().horizontalAdvance('0') * 28);
    QBoxLayout* body = ui::row({inputs, {ui::column({m_problem, {m_tabs, 1}}), 1}});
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
    m_slow.callOnTimeout(m_busy, &QWidget::show);
    if (const ProducerTraits producer = workspace ? workspace->dialect().producers() : ProducerTraits();
        !producer.labPartitioners.isEmpty()) {
        m_editor.scenario().partitioners = producer.labPartitioners;
        m_editor.scenario().readers.assignment = producer.labReaders;
        m_editor.publish();
    }
}

void LabPage::useTopic(const Topic& topic)
{
    m_editor.scenario().partitions = std::clamp(topic.partitionCount(), 1, limits::partitions);
    m_form->offerTopic(topic.name);
    m_editor.publish();
}

void LabPage::useSample(const Diagnosis& diagnosis)
{
    QStringList& compared = m_editor.scenario().partitioners;
    for (const Writer& writer : std::views::reverse(diagnosis.authorship.writers)) {
        compared.prepend(typicalUser(*writer.likeliest).id);
    }
    compared.removeDuplicates();
    compared = compared.mid(0, limits::comparedPartitioners);
    m_notes->hide();
    m_messages->hide();
    m_form->useSample(diagnosis.sample);
    m_tabs->setCurrentIndex(0);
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
    const auto scenario = loadScenario(path);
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
    m_editor.scenario() = opened;
    m_analysed.reset();
    m_editor.publish();
    m_tabs->setCurrentIndex(static_cast<int>(labTabNames.indexOf(opened.tab)));
}

void LabPage::save(const QString& path)
{
    Scenario scenario = m_editor.scenario();
    scenario.tab = labTabNames[m_tabs->currentIndex()];
    m_path = path;
    const auto saved = saveScenario(scenario, path);
    m_keptText = saved ? typedText(scenario) : m_keptText;
    m_messages->showResult(saved, "Saved " + path);
}

void LabPage::scheduleAnalysis()
{
    if (isVisible()) {
        m_pause.start();
    }
}

void LabPage::analyseNow()
{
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
    }
    m_analysis = analysis ? std::make_shared<Analysis>(*analysis) : nullptr;
    for (AnalysisTab* tab : m_analysisTabs) {
        tab->setAnalysis(m_analysis);
    }
}

} // namespace topicscope
