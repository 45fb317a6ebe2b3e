#include "widgets/lab/run_tab.h"

#include "widgets/lab/run_form.h"
#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/spread_chart.h"

#include <QHeaderView>
#include <QShortcut>
#include <QSplitter>

namespace topicscope {

namespace {

double shareDone(const LabRun& run)
{
    double sum = 0;
    for (const Trial& trial : run.trials) {
        sum += trial.progress;
    }
    return sum / static_cast<double>(run.trials.size());
}

JobResult jobResultOf(const LabRun& run)
{
    if (run.leftover) {
        return {JobState::Incomplete, run.leftover->text()};
    }
    const auto done = std::ranges::count(run.trials, Trial::Phase::Done, &Trial::phase);
    const QString text =
        QString("Finished %1 of %2.").arg(format::count(done), format::counted(std::ssize(run.trials), "trial"));
    if (std::ranges::count(run.trials, Trial::Phase::Stopped, &Trial::phase) > 0) {
        return {JobState::Stopped, text};
    }
    for (const Trial& trial : run.trials) {
        if (const auto problem = trialProblem(trial)) {
            return {JobState::Incomplete, text + ' ' + problem->summary};
        }
    }
    return {JobState::Done, text};
}

} // namespace

RunTab::RunTab(ScenarioEditor& editor, Workspace* workspace)
    : m_editor(editor), m_workspace(workspace), m_form(new RunForm(editor, workspace)),
      m_start(ui::button("Run", "startRun", "primary")), m_plan(ui::shrinkable(ui::note({}, "runPlan"))),
      m_emulate(ui::button("Emulate instead", "emulate")), m_unfold(ui::button("Change the run", "unfoldRun")),
      m_problem(new Banner("runProblem")), m_trials(new RowTable(trialColumns())),
      m_table(new DataTable("trials", "Trials", m_trials)), m_verdict(ui::shrinkable(ui::label({}, "runVerdict"))),
      m_routing(ui::shrinkable(ui::mutedLabel({}, "runRouting"))), m_chart(new SpreadChart("runChart", true))
{
    m_start->setToolTip("Ctrl+Return");
    m_verdict->setWordWrap(true);
    m_start->setMinimumWidth(fontMetrics().horizontalAdvance('0') * 11);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setEmptyText("Each trial's throughput, latency and ordering appear here.");
    m_table->setMinimumHeight(m_table->verticalHeader()->defaultSectionSize() * 4 + ui::gap);
    // Leaves room for an example's banner in a window of 720 pixels.
    m_chart->setMinimumHeight(fontMetrics().height() * 9);
    QBoxLayout* chart = ui::column({m_verdict, m_routing, {m_chart, 1}});
    chart->setSpacing(2);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(ui::gap);
    splitter->addWidget(m_table);
    splitter->addWidget(ui::card(chart, ui::gap));
    splitter->setSizes({1000, 2100});
    ui::fill(this, ui::column({m_form, ui::row({{m_plan, 1}, m_emulate, m_unfold, m_start}), m_problem, {splitter, 1}}),
             0);

    foldForm(false);
    connect(m_unfold, &QPushButton::clicked, this, [this] { foldForm(false); });
    editor.follow(this, [this] { showPlan(); });
    connect(m_emulate, &QPushButton::clicked, this, [&editor] {
        editor.scenario().run.javaProducer = false;
        editor.publish();
    });
    connect(m_start, &QPushButton::clicked, this, &RunTab::startOrStop);
    new QShortcut(QKeySequence("Ctrl+Return"), this, m_start, &QPushButton::click);
    connect(m_table, &DataTable::selectedKeyChanged, this, &RunTab::showSelected);
    showSelected();
}

void RunTab::showEvent(QShowEvent* /*event*/)
{
    if (m_workspace && m_workspace->dialect().producers().javaProducer) {
        m_checkingJava.run([](const std::stop_token& stop) { return checkJavaProducer({}, stop); },
                           [this](const Result<>& java) {
                               m_java = java;
                               showPlan();
                           });
    }
}

void RunTab::reset()
{
    if (Job* job = std::exchange(m_job, nullptr)) {
        job->forgetPage();
        job->stop();
    }
    m_problem->hide();
    foldForm(false);
    showResults({});
}

void RunTab::foldForm(bool folded)
{
    m_form->setVisible(!folded);
    m_unfold->setVisible(folded);
}

void RunTab::showPlan()
{
    m_form->setEnabled(!m_job);
    m_start->setText(m_job ? "Stop" : "Run");
    if (m_job) {
        const bool stopping = m_job->state() == JobState::Stopping;
        const QString activity = m_results.topic.isEmpty() ? "Preparing…" : "Writing to " + m_results.topic;
        m_start->setEnabled(!stopping);
        ui::showCell(m_plan, {stopping ? "Stopping…" : activity});
        return;
    }
    const auto plans =
        planTrials(m_editor.scenario(), m_workspace ? m_workspace->dialect().producers() : ProducerTraits());
    const bool needsJava = plans && std::ranges::any_of(*plans, [](const TrialPlan& plan) {
                               return plan.realJava && !plan.partitioner->fromJar;
                           });
    const Result<> java = needsJava ? m_java : Result<>();
    m_emulate->setVisible(!java);
    m_start->setEnabled(m_workspace && plans && java);
    if (!m_workspace) {
        ui::showCell(m_plan,
                     {"A run needs a cluster. Connect to a cluster or start the local cluster, then use its Lab page.",
                      Tone::Warning});
    } else if (!plans) {
        ui::showCell(m_plan, {plans.error().oneLine(), Tone::Bad});
    } else if (!java) {
        ui::showCell(m_plan, {java.error().summary + ' ' + java.error().advice, Tone::Warning, java.error().text()});
    } else {
        const auto emulated =
            std::ranges::count_if(*plans, [](const TrialPlan& plan) { return !plan.native() && !plan.realJava; });
        ui::showCell(m_plan, {format::counted(std::ssize(*plans), "trial") +
                                  (emulated > 0 ? QString(", %1 emulated").arg(emulated) : "") +
                                  ". To compare settings, list their values, such as 0, 5, 50.",
                              Tone::Muted});
    }
}

void RunTab::startOrStop()
{
    if (m_job) {
        m_job->stop();
        showPlan();
        return;
    }
    const QString topic = m_form->topic();
    if (topic.isEmpty()) {
        start(topic);
        return;
    }
    auto* dialog = new ChangeDialog(this, "Write sample records to " + topic, "Write the records", "danger");
    dialog->warn(
        "The records stay in the topic.",
        QString(m_editor.scenario().workload.pattern == KeyPattern::Sampled
                    ? "They are copies of the sampled records, and the topic's consumers will treat them as real."
                    : "The topic's consumers will receive them.") +
            " If the topic is compacted, they replace existing records that have the same keys.");
    dialog->requireTyping(topic);
    connect(dialog, &QDialog::accepted, this, [this, topic] { start(topic); });
    dialog->openFor({});
}

void RunTab::start(const QString& topic)
{
    m_problem->hide();
    m_followed.clear();
    // In a low window, the results need the form's room.
    foldForm(height() < fontMetrics().height() * 44);
    const auto work = [this, cluster = m_workspace->cluster(), scenario = m_editor.scenario(),
                       topic](const JobContext& job) {
        const auto report = [&](const LabRun& results) {
            job.report(shareDone(results), "Writing to " + results.topic);
            job.tellPage([this, results] { showResults(results); });
        };
        const auto result = runLab(cluster, scenario, topic, report, job.stop());
        job.tellPage([this, result] { finish(result); });
        return result ? jobResultOf(*result) : JobResult::of(result.error());
    };
    m_job =
        m_workspace->jobs().start(topic.isEmpty() ? "Lab run on a scratch topic" : "Lab run on " + topic, this, work);
    showResults({});
}

void RunTab::finish(const Result<LabRun>& result)
{
    m_job.clear();
    m_workspace->refresh();
    showResults(result.value_or(LabRun()));
    std::optional<Error> problem = result ? result->leftover : result.error();
    for (const Trial& trial : m_results.trials) {
        // Records that a stop discarded are no fault; the trial's row accounts for them.
        problem = problem || trial.phase == Trial::Phase::Stopped ? problem : trialProblem(trial);
    }
    if (problem && problem->kind != ErrorKind::Cancelled) {
        m_problem->showError(*problem);
    }
}

void RunTab::showResults(const LabRun& results)
{
    m_results = results;
    std::vector<TrialRow> rows;
    QString active = "1";
    for (const Trial& trial : results.trials) {
        rows.push_back({trial, static_cast<int>(rows.size()) + 1});
        active = trial.sending.sent > 0 ? rows.back().key() : active;
    }
    m_trials->setRows(std::move(rows));
    if (const QString selected = m_table->selectedKey();
        selected != active && (selected.isEmpty() || selected == m_followed)) {
        m_followed = active;
        m_table->selectKey(active);
    }
    showSelected();
    showPlan();
}

void RunTab::showSelected()
{
    const TrialRow* trial = m_trials->find(m_table->selectedKey());
    if (!trial) {
        ui::showCell(m_verdict, {"Run to see the observed spread beside the predicted one.", Tone::Muted});
        m_routing->clear();
        m_chart->setBars({});
        return;
    }
    Cell verdict = trialVerdict(*trial);
    verdict.text = trial->plan.label + ": " + verdict.text;
    verdict.tip = (verdict.text + '\n' + trialProblem(*trial).value_or(Error()).text()).trimmed();
    ui::showCell(m_verdict, verdict);
    const QString note =
        routingNote(*trial) + (trial->sending.client.isEmpty() ? "" : " (" + trial->sending.client + ')');
    ui::showCell(m_routing, {note, Tone::Muted, note});
    m_chart->setBars({trial->sending.predicted, trial->observed});
}

} // namespace topicscope
