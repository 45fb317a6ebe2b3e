#include "widgets/balance/plan_view.h"

#include "models/balance/plan_map.h"
#include "widgets/map/map_canvas.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QButtonGroup>
#include <QSplitter>
#include <QStackedWidget>

namespace topicscope {
namespace {

struct PlanPreview {
    std::vector<EffectRow> effects;
    std::vector<MoveRow> moves;
    CopyCost cost;
    MapSource before;
    MapSource after;
};

} // namespace

PlanView::PlanView()
    : m_effects(new RowTable(effectColumns())), m_moves(new RowTable(plannedMoveColumns())),
      m_moveTable(new DataTable("plannedMoves", "Planned moves", m_moves)),
      m_strike(ui::button("Exclude", "strikeOut", "segment")),
      m_before(new MapCanvas("mapBefore", "Map before the moves")),
      m_after(new MapCanvas("mapAfter", "Map after the moves"))
{
    for (MapCanvas* map : {m_before, m_after}) {
        map->setOptions({.colour = MapOptions::Colour::Health});
    }
    m_moveTable->setEmptyText("Nothing needs to move.");
    QBoxLayout* maps =
        ui::row({{ui::column({ui::mutedLabel("Before. The replicas marked in blue leave."), {m_before, 1}}), 1},
                 {ui::column({ui::mutedLabel("After. The replicas marked in blue arrive."), {m_after, 1}}), 1}});
    auto* views = new QStackedWidget;
    views->addWidget(ui::card(maps, 6));
    views->addWidget(m_moveTable);
    QBoxLayout* tools = ui::row({});
    const QButtonGroup* choice = ui::addSegments(tools, "planView", {"Map", "Moves"}, this);
    tools->addStretch();
    tools->addWidget(m_strike);
    QBoxLayout* lower = ui::column({tools, {views, 1}});
    lower->setSpacing(6);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(ui::gap);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(new DataTable("planBrokers", "Brokers before and after", m_effects));
    splitter->addWidget(ui::panel(lower));
    splitter->setSizes({3600, 6400});
    ui::fill(this, ui::row({splitter}), 0);
    m_strike->hide();

    auto* strike = new QAction("Exclude or include", m_moveTable);
    strike->setShortcut(QKeySequence::Delete);
    strike->setShortcutContext(Qt::WidgetShortcut);
    m_moveTable->insertAction(m_moveTable->actions().front(), strike);
    connect(strike, &QAction::triggered, this, &PlanView::strikeOutSelection);
    connect(m_strike, &QPushButton::clicked, this, &PlanView::strikeOutSelection);
    connect(m_moveTable, &DataTable::selectedKeyChanged, this, &PlanView::showSelection);
    connect(choice, &QButtonGroup::idClicked, this, [this, views](int id) {
        views->setCurrentIndex(id);
        m_strike->setVisible(id == 1);
    });
    for (const MapCanvas* map : {m_before, m_after}) {
        connect(map, &MapCanvas::partitionChosen, this, [this, choice](const QString& topic, int partition) {
            if (const QString key = MoveRow{{{topic, partition}}}.key(); m_moves->find(key)) {
                choice->button(1)->click();
                m_moveTable->selectKey(key);
            }
        });
    }
}

void PlanView::showPlan(std::shared_ptr<const Snapshot> snapshot, Plan plan)
{
    m_snapshot = std::move(snapshot);
    m_plan = std::move(plan);
    m_struckOut.clear();
    m_moveTable->clearSelection();
    recompute();
}

Plan PlanView::keptPlan() const
{
    Plan kept = m_plan;
    std::erase_if(kept.moves, [this](const Move& move) { return m_struckOut.contains(move.place); });
    return kept;
}

void PlanView::strikeOutSelection()
{
    const QModelIndexList selected = m_moveTable->selectionModel()->selectedRows();
    const bool restoring = !selected.isEmpty() && m_struckOut.contains(m_moves->row(selected.front().row()).place);
    for (const QModelIndex& index : selected) {
        if (restoring) {
            m_struckOut.erase(m_moves->row(index.row()).place);
        } else {
            m_struckOut.insert(m_moves->row(index.row()).place);
        }
    }
    recompute();
}

void PlanView::showSelection()
{
    const QModelIndexList selected = m_moveTable->selectionModel()->selectedRows();
    m_strike->setEnabled(!selected.isEmpty());
    m_strike->setText(!selected.isEmpty() && m_moves->row(selected.front().row()).struckOut ? "Include" : "Exclude");
}

void PlanView::recompute()
{
    m_computing.run(
        [snapshot = m_snapshot, all = m_plan.moves, struckOut = m_struckOut](const std::stop_token&) {
            std::vector<Move> kept;
            std::vector<MoveRow> rows;
            for (const Move& move : all) {
                if (!rows.emplace_back(MoveRow{move, struckOut.contains(move.place)}).struckOut) {
                    kept.push_back(move);
                }
            }
            std::ranges::stable_sort(rows, std::greater(), &Move::bytesToCopy);
            return PlanPreview{effectRows(effectOf(*snapshot, kept)), std::move(rows), CopyCost(kept),
                               planMap(*snapshot, kept, false), planMap(*snapshot, kept, true)};
        },
        [this](PlanPreview preview) {
            m_effects->setRows(std::move(preview.effects));
            m_moves->setRows(std::move(preview.moves));
            m_cost = std::move(preview.cost);
            m_before->setSource(std::move(preview.before));
            m_after->setSource(std::move(preview.after));
            showSelection();
            emit changed();
        });
}

} // namespace topicscope
