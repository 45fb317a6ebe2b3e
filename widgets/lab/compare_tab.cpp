#include "widgets/lab/compare_tab.h"

#include "widgets/lab/match_panel.h"
#include "widgets/lab/partitioner_card.h"
#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/data_table.h"

#include <QMenu>
#include <QScrollArea>
#include <QSplitter>

namespace topicscope {

CompareTab::CompareTab(ScenarioEditor& editor)
    : m_editor(editor), m_summary(ui::shrinkable(ui::label({}, "keySummary"))),
      m_empty(ui::note("Add a partitioner to see its spread.")), m_grid(new QGridLayout),
      m_pairs(new RowTable(pairColumns())), m_pairTable(new DataTable("pairs", "Pairs of partitioners", m_pairs)),
      m_match(new MatchPanel)
{
    QPushButton* add = ui::button("Add a partitioner ▾", "addPartitioner");
    add->setMenu(buildMenu());
    m_summary->setWordWrap(true);
    m_empty->setAlignment(Qt::AlignCenter);
    m_grid->setSpacing(ui::gap);
    m_pairTable->setSelectionMode(QAbstractItemView::SingleSelection);
    m_pairTable->setEmptyText("Compare two or more partitioners to see where they disagree.");
    m_match->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(ui::gap);
    splitter->addWidget(ui::scrolling(ui::panel(ui::column({m_empty, {m_grid, 1}}))));
    splitter->addWidget(ui::panel(ui::row({{m_pairTable, 6}, {m_match, 5}})));
    splitter->setSizes({1700, 1000});
    ui::fill(this, ui::column({ui::row({{m_summary, 1}, add}), {splitter, 1}}), 0);
    connect(m_pairTable, &DataTable::selectedKeyChanged, this, &CompareTab::showSelectedPair);
}

QMenu* CompareTab::buildMenu()
{
    auto* menu = new QMenu(this);
    QMenu* clientMenu = nullptr;
    const Partitioner* previous = nullptr;
    for (const Partitioner& each : partitioners()) {
        if (previous && previous->family != each.family) {
            menu->addSeparator();
        }
        if (!previous || previous->client != each.client) {
            clientMenu = menu->addMenu(each.client + (each.wrappers.isEmpty() ? "" : " (" + each.wrappers + ')'));
        }
        previous = &each;
        QAction* action = clientMenu->addAction(each.option, this, [this, id = each.id] { toggle(id); });
        action->setObjectName("partitioner:" + each.id);
        action->setCheckable(true);
        m_editor.follow(this, [this, action, id = each.id] {
            const QStringList& chosen = m_editor.scenario().partitioners;
            action->setChecked(chosen.contains(id));
            action->setEnabled(action->isChecked() || chosen.size() < limits::comparedPartitioners);
        });
    }
    return menu;
}

void CompareTab::toggle(const QString& id)
{
    if (QStringList& chosen = m_editor.scenario().partitioners; !chosen.removeOne(id)) {
        chosen.append(id);
    }
    m_editor.publish();
}

void CompareTab::present(const std::shared_ptr<const Analysis>& analysis)
{
    const Workload& workload = analysis->scenario.workload;
    const QString origin = workload.pattern == KeyPattern::Sampled
                               ? QString(workload.rekey.isToday() ? "From %1: %2" : "From %1, keyed by %2: ")
                                     .arg(workload.sampledTopic, workload.rekey.isToday() ? "" : workload.rekey.name())
                               : "";
    m_summary->setText((QStringList{origin + describeKeys(*analysis->keys)} + analysis->keys->notes()).join(' '));

    while (m_cards.size() > analysis->compared.size()) {
        delete m_cards.back();
        m_cards.pop_back();
    }
    while (m_cards.size() < analysis->compared.size()) {
        m_cards.push_back(new PartitionerCard(QString("card%1").arg(m_cards.size())));
        connect(m_cards.back(), &PartitionerCard::removeClicked, this, [this](const QString& id) {
            m_editor.scenario().partitioners.removeOne(id);
            m_editor.publish();
        });
    }
    arrangeCards();
    std::int64_t top = 0;
    for (const Compared& each : analysis->compared) {
        top = std::max(top, each.prediction ? std::ranges::max((*each.prediction)->loads) : 0);
    }
    for (size_t i = 0; i < m_cards.size(); ++i) {
        m_cards[i]->present(analysis->compared[i], top);
    }
    m_empty->setVisible(m_cards.empty());

    std::vector<PairRow> rows;
    for (const Disagreement& pair : analysis->disagreements) {
        rows.push_back({pair});
    }
    const auto firstApart = std::ranges::find_if(rows, [](const PairRow& row) { return row.share > 0; });
    QString suggestion;
    if (firstApart != rows.end()) {
        suggestion = firstApart->key();
    } else if (!rows.empty()) {
        suggestion = rows.front().key();
    }
    m_pairs->setRows(std::move(rows));
    if (m_pairTable->selectedKey().isEmpty()) {
        m_pairTable->selectKey(suggestion);
    }
    showSelectedPair();
}

void CompareTab::resizeEvent(QResizeEvent* /*event*/)
{
    arrangeCards();
}

void CompareTab::arrangeCards()
{
    const int count = static_cast<int>(m_cards.size());
    const int fitting = std::max(1, width() / (fontMetrics().horizontalAdvance('0') * 29));
    // As few rows as fit, filled evenly.
    const int rows = std::max(1, (count + fitting - 1) / fitting);
    const int columns = std::max(1, (count + rows - 1) / rows);
    for (int i = 0; i < count; ++i) {
        m_grid->removeWidget(m_cards[i]);
        m_grid->addWidget(m_cards[i], i / columns, i % columns);
    }
    for (int column = 0; column < m_grid->columnCount(); ++column) {
        m_grid->setColumnStretch(column, column < columns ? 1 : 0);
    }
}

void CompareTab::showSelectedPair()
{
    const PairRow* pair = m_pairs->find(m_pairTable->selectedKey());
    if (!pair) {
        m_match->showHint("Select a pair of partitioners to see how to make them match.");
    } else if (std::isnan(pair->share)) {
        m_match->showHint("These records have no keys, so there is nothing to agree on.");
    } else if (pair->share == 0 && !sameKeyRule(*pair->first, *pair->second)) {
        m_match->showPair(
            *pair->first, *pair->second,
            "The partitioners agree on these keys, but their rules differ, so they may disagree on other keys.");
    } else {
        m_match->showPair(*pair->first, *pair->second,
                          pair->example.isEmpty() ? "Neither partitioner keeps a key in one partition."
                                                  : "For example, " + pair->example + '.');
    }
}

} // namespace topicscope
