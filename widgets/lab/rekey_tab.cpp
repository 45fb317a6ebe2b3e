#include "widgets/lab/rekey_tab.h"

#include "models/lab/key_snippets.h"
#include "models/lab/workload_records.h"
#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/code_box.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/spread_chart.h"

#include <QClipboard>
#include <QGuiApplication>

namespace topicscope {

RekeyTab::RekeyTab(ScenarioEditor& editor)
    : m_editor(editor), m_path(ui::textBox("keyPath", "$.order.id, header:tenant or key+$.region")),
      m_salt(ui::numberBox("keySalt", 1, limits::salt, 1, " ways")),
      m_basis(ui::shrinkable(ui::mutedLabel({}, "rekeyBasis"))), m_problem(new Banner("rekeyProblem", false)),
      m_candidates(new RowTable(candidateColumns())),
      m_table(new DataTable("candidates", "Other keys, best first", m_candidates)),
      m_statement(ui::shrinkable(ui::label({}, "rekeyStatement"))), m_chart(new SpreadChart("rekeyChart", true)),
      m_language(ui::choices("snippetLanguage", snippetLanguageNames)),
      m_snippet(new CodeBox("keySnippet", "Code that makes this key")), m_details(buildDetails())
{
    m_path->setAccessibleName("Your own key");
    m_salt->setSpecialValueText("none");
    m_salt->setAccessibleName("Salt the hot keys");
    m_salt->setToolTip("Spreads each hot key over this many suffixes.");
    QSpinBox* consumers = editor.number("rekeyConsumers", editor.scenario().readers.count, 1, limits::parallelism);
    consumers->setAccessibleName("Consumers");
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    ui::fill(this,
             ui::column({ui::row({ui::label("Your own key"),
                                  {m_path, 1},
                                  ui::label("Salt"),
                                  m_salt,
                                  ui::label("Consumers"),
                                  consumers}),
                         m_problem,
                         {m_table, 1},
                         m_basis,
                         {m_details, 1}}),
             0);
    m_details->hide();

    m_pause.setSingleShot(true);
    m_pause.setInterval(300);
    m_pause.callOnTimeout(this, [this] {
        m_typedLast = true;
        rank();
    });
    connect(m_path, &QLineEdit::textChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(m_salt, &QSpinBox::valueChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(m_table, &DataTable::selectedKeyChanged, this, &RekeyTab::showSelected);
    connect(m_language, &QComboBox::currentIndexChanged, this, &RekeyTab::showSelected);
}

QWidget* RekeyTab::buildDetails()
{
    QPushButton* copy = ui::button("Copy", "copySnippet");
    QPushButton* use = ui::button("Use in the lab", "useKey");
    QPushButton* prove = ui::button("Verify with a run", "proveKey", "primary");
    use->setToolTip("The other tabs then predict with this key.");
    prove->setToolTip("Opens the Run tab, set to send the sampled records with this key.");
    m_statement->setWordWrap(true);
    m_language->setAccessibleName("The snippet's language");
    m_snippet->setReadOnly(true);
    // Its preferred height would leave a low window room for only four candidates.
    m_snippet->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);

    connect(copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_snippet->toPlainText()); });
    connect(use, &QPushButton::clicked, this, &RekeyTab::useSelected);
    connect(prove, &QPushButton::clicked, this, [this] {
        Scenario& scenario = m_editor.scenario();
        scenario.run.partitioner = KeyRanking::partitionerOf(scenario).id;
        scenario.run.bound = RunBound::Workload;
        if (!scenario.partitioners.contains(scenario.run.partitioner)) {
            scenario.partitioners =
                (QStringList(scenario.run.partitioner) + scenario.partitioners).mid(0, limits::comparedPartitioners);
        }
        useSelected();
        emit runRequested();
    });
    return ui::card(
        ui::column(
            {ui::row({{m_statement, 1}, use, prove}),
             {ui::row(
                  {{m_chart, 1},
                   {ui::column({ui::row({ui::mutedLabel("For your producer"), {}, m_language, copy}), m_snippet}), 1}}),
              1}}),
        ui::gap);
}

void RekeyTab::present(const std::shared_ptr<const Analysis>& analysis)
{
    m_analysis = analysis;
    rank();
}

void RekeyTab::showAbsence(const QString& reason)
{
    m_analysis.reset();
    m_ranking.reset();
    m_candidates->setRows({});
    m_table->setEmptyText(reason);
    m_basis->clear();
    m_problem->hide();
    m_details->hide();
}

Result<RekeyTab::Ranked> RekeyTab::rankKeys(const Scenario& scenario, std::shared_ptr<const KeyRanking> known,
                                            const KeyChoice& typed, const std::stop_token& stop)
{
    const bool reusable = known && scenario.workload.pattern == KeyPattern::Sampled && known->isFor(scenario.workload);
    const auto ranking = reusable ? std::move(known) : KeyRanking::prepare(scenario.workload, stop);
    const auto today = ranking.and_then([&](const auto& prepared) { return prepared->attempt(scenario, {}, 0, stop); });
    if (!today) {
        return Failure(today.error());
    }
    Ranked ranked{*ranking, {{*today}}};
    for (const KeyCandidate& candidate : (*ranking)->rank(scenario, stop)) {
        ranked.rows.push_back({candidate, static_cast<int>(ranked.rows.size())});
    }
    if (!typed.isToday()) {
        ranked.typed =
            (*ranking)->attempt(scenario, typed.keyBy, typed.salt, stop).map([&](const KeyCandidate& candidate) {
                if (std::ranges::count(ranked.rows, candidate.choice.name(), &CandidateRow::key) == 0) {
                    ranked.rows.insert(ranked.rows.begin() + 1, {candidate});
                }
                return candidate.choice.name();
            });
    }
    return ranked;
}

void RekeyTab::rank()
{
    if (!m_analysis) {
        return;
    }
    m_table->setEmptyText("Ranking the keys…");
    const KeyChoice typed{m_path->text().trimmed(), m_salt->value() > 1 ? m_salt->value() : 0};
    compute([scenario = m_analysis->scenario, known = m_ranking,
             typed](const std::stop_token& stop) { return rankKeys(scenario, known, typed, stop); },
            [this](const Result<Ranked>& ranked) { showRanking(ranked); });
}

void RekeyTab::showRanking(const Result<Ranked>& ranked)
{
    if (!ranked) {
        showAbsence(ranked.error().oneLine());
        return;
    }
    const Scenario& scenario = m_analysis->scenario;
    const Partitioner& partitioner = KeyRanking::partitionerOf(scenario);
    const bool newSample = std::exchange(m_ranking, ranked->ranking) != ranked->ranking;
    m_today = ranked->rows.front();
    m_candidates->setRows(ranked->rows);
    m_table->setEmptyText({});
    const QString basis = QString("%1 of %2, placed by %3. %4")
                              .arg(format::counted(scenario.workload.sampled.size(), "record"),
                                   scenario.workload.sampledTopic, partitioner.name(), m_ranking->notes().join(' '));
    ui::showCell(m_basis, {basis, Tone::Muted, basis});
    if (ranked->typed) {
        m_problem->hide();
    } else {
        m_problem->showError(ranked->typed.error(), Tone::Warning);
    }
    if (newSample) {
        m_language->setCurrentIndex(static_cast<int>(languageOf(partitioner)));
    }
    const auto best = std::ranges::find(ranked->rows, 1, &CandidateRow::rank);
    if (std::exchange(m_typedLast, false) && !ranked->typed.value_or("").isEmpty()) {
        m_table->selectKey(*ranked->typed);
    } else if (newSample || m_table->selectedKey().isEmpty()) {
        m_table->selectKey(best == ranked->rows.end() ? m_today.choice.name() : best->key());
    }
    showSelected();
}

void RekeyTab::showSelected()
{
    const CandidateRow* row = m_analysis ? m_candidates->find(m_table->selectedKey()) : nullptr;
    m_details->setVisible(row != nullptr);
    if (!row) {
        return;
    }
    const Scenario& scenario = m_analysis->scenario;
    const WorkloadRecords records(scenario, *m_analysis->keys);
    double total = 0;
    for (size_t record = 0; record < m_analysis->keys->records().size(); ++record) {
        total += static_cast<double>(records.weightOf(record));
    }
    const auto amounts = [total](const KeyCandidate& candidate) {
        std::vector<std::int64_t> loads;
        std::ranges::transform(candidate.loads, std::back_inserter(loads),
                               [total](double share) { return std::llround(share * total); });
        return loads;
    };
    m_chart->setBars({.predicted = amounts(m_today),
                      .observed = amounts(*row),
                      .names = {"Current key", "This key"},
                      .inBytes = scenario.weighByBytes});
    m_statement->setText((row->choice.isToday() ? "" : row->choice.name() + ": ") + candidateStatement(*row, m_today));
    m_snippet->showText(
        keySnippet(row->choice, static_cast<SnippetLanguage>(m_language->currentIndex()), row->inexactNumbers),
        CodeBox::Syntax::Program);
}

void RekeyTab::useSelected()
{
    if (const CandidateRow* row = m_candidates->find(m_table->selectedKey())) {
        m_editor.scenario().workload.rekey = row->choice;
        m_editor.publish();
    }
}

} // namespace topicscope
