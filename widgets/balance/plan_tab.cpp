#include "widgets/balance/plan_tab.h"

#include "models/balance/plan_check.h"
#include "models/balance/plan_file.h"
#include "widgets/balance/goal_form.h"
#include "widgets/balance/plan_view.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/file_dialogs.h"

namespace topicscope {
namespace {

const QString planFileFilter = "Reassignment plan (*.json)";

struct MadePlan {
    std::shared_ptr<const Snapshot> snapshot;
    Plan plan;
};

} // namespace

PlanTab::PlanTab(Workspace& workspace)
    : LivePage(workspace), m_form(new GoalForm(workspace)), m_notes(new Banner("planNotes")),
      m_messages(new Banner("planBanner")), m_placeholder(ui::note({}, "planPlaceholder")), m_view(new PlanView),
      m_cost(ui::shrinkable(ui::label({}, "planCost"))), m_throttle(ui::textBox("planThrottle")),
      m_save(ui::button("Save…", "savePlan")), m_start(ui::button("Start the moves…", "startMoves", "primary"))
{
    follow({&workspace.storage(), &workspace.rebalancer()});
    m_throttle->setAccessibleName("Throttle");
    m_throttle->setToolTip(
        "The bytes per second that each broker may send and receive for the moves. The suggested value leaves "
        "room for twice the incoming traffic.");
    m_throttle->setFixedWidth(fontMetrics().horizontalAdvance('0') * 14);
    m_placeholder->setAlignment(Qt::AlignCenter);
    m_preview = ui::panel(
        ui::column({{m_view, 1}, ui::row({{m_cost, 1}, ui::mutedLabel("Throttle"), m_throttle, m_save, m_start})}));
    ui::fill(this, ui::column({m_form, m_messages, m_notes, {m_placeholder, 1}, {m_preview, 1}}), 0);
    layout()->setContentsMargins(0, ui::gap, 0, 0);
    discard();

    connect(m_form, &GoalForm::edited, this, &PlanTab::discard);
    connect(m_form, &GoalForm::submitted, this, &PlanTab::preview);
    connect(m_view, &PlanView::changed, this, [this] {
        if (!m_throttle->isModified()) {
            m_throttle->setText(throttleText(m_view->cost().proposedThrottle()));
        }
        showCost();
    });
    connect(m_throttle, &QLineEdit::textChanged, this, &PlanTab::showCost);
    connect(m_save, &QPushButton::clicked, this, &PlanTab::save);
    connect(m_start, &QPushButton::clicked, this, &PlanTab::askToStart);
}

void PlanTab::refresh()
{
    if (m_waiting && workspace().storage().everRead()) {
        plan(std::exchange(m_waiting, {}));
    }
    showCost();
}

void PlanTab::discard()
{
    m_planning.cancel();
    m_waiting = {};
    m_messages->hide();
    m_notes->hide();
    m_preview->hide();
    m_placeholder->setText("Choose a goal, and preview its plan. Nothing changes until you start the moves.");
    m_placeholder->show();
}

void PlanTab::planFor(const Goal& goal)
{
    m_form->setGoal(goal);
    if (goal.kind != Goal::Kind::ByHand && goal.kind != Goal::Kind::Factor) {
        preview();
    }
}

void PlanTab::preview()
{
    const auto goal = m_form->goal();
    if (!goal) {
        m_messages->showError(goal.error(), Tone::Warning);
        return;
    }
    plan([goal = *goal](Cluster& cluster, Snapshot& snapshot, const std::stop_token& stop) {
        readMinIsr(cluster, snapshot, goal.topic.isEmpty() ? QStringList() : QStringList(goal.topic), stop);
        return planMoves(snapshot, goal);
    });
}

void PlanTab::openFile()
{
    ui::askOpenPath(this, planFileFilter, [this](const QString& path) {
        review([path] { return loadPlan(path); }, "This is the plan in " + path + '.');
    });
}

void PlanTab::review(const std::function<Result<Plan>()>& load, const QString& origin)
{
    m_form->setGoal({});
    plan([load, origin, diskPercent = m_form->diskPercent()](Cluster& cluster, Snapshot& snapshot,
                                                             const std::stop_token& stop) {
        return load().and_then([&](const Plan& loaded) {
            readMinIsr(cluster, snapshot, shrinkingTopics(loaded, snapshot), stop);
            return checkPlan(loaded, snapshot, diskPercent).map([&](Plan checked) {
                checked.notes.prepend(origin + " The goal above does not apply.");
                return checked;
            });
        });
    });
}

void PlanTab::plan(const Planning& planning)
{
    discard();
    m_placeholder->setText("Planning…");
    if (!workspace().storage().everRead()) {
        m_waiting = planning;
        return;
    }
    m_planning.run(
        [planning, cluster = workspace().cluster(), storage = workspace().storage().storage(),
         byteRates = workspace().storage().steadyByteRates()](const std::stop_token& stop) {
            return readMetadataWithMoves(*cluster, stop).and_then([&](const Metadata& metadata) {
                const auto snapshot = std::make_shared<Snapshot>(Snapshot::of(metadata, *storage, byteRates));
                return planning(*cluster, *snapshot, stop).map([&](Plan made) {
                    return MadePlan{snapshot, std::move(made)};
                });
            });
        },
        [this](Result<MadePlan> made) {
            discard();
            if (!made) {
                m_messages->showError(made.error(), Tone::Warning);
                return;
            }
            if (QStringList notes = made->plan.notes; !notes.isEmpty()) {
                const QString first = made->plan.complete ? notes.takeFirst() : "The plan meets the goal only in part.";
                m_notes->showMessage(made->plan.complete ? Tone::Normal : Tone::Warning, first, notes.join('\n'));
            }
            m_placeholder->hide();
            m_preview->show();
            m_view->showPlan(made->snapshot, std::move(made->plan));
        });
}

void PlanTab::showCost()
{
    const CopyCost& cost = m_view->cost();
    const auto throttle = parseThrottle(m_throttle->text());
    const QString warning = throttle ? cost.throttleWarning(*throttle) : throttle.error().oneLine();
    const QString text = warning.isEmpty() ? cost.text(*throttle) : "▲ " + warning;
    ui::showCell(m_cost, {text, warning.isEmpty() ? Tone::Normal : Tone::Warning, text});
    const bool busy = workspace().rebalancer().active();
    m_save->setEnabled(cost.moves() > 0);
    m_start->setEnabled(cost.moves() > 0 && throttle && !busy);
    m_start->setToolTip(busy ? "A reassignment job is already running." : "");
}

void PlanTab::save()
{
    ui::askSavePath(this, "plan.json", planFileFilter, [this](const QString& path) {
        m_messages->showResult(savePlanAndRollback(path, m_view->keptPlan()),
                               QString("Saved %1, and its rollback as %2.").arg(path, rollbackPath(path)));
    });
}

void PlanTab::askToStart()
{
    const std::int64_t throttle = parseThrottle(m_throttle->text()).value();
    const int diskPercent = m_form->diskPercent();
    auto* dialog = new ChangeDialog(this, "Start the moves", "Start");
    QLabel* summary =
        ui::label(m_view->cost().text(throttle) + "\n\nA replica is deleted only once its replacement is in sync. At "
                                                  "the end, the preferred leader of each moved partition is "
                                                  "elected, and the earlier throttles are restored.",
                  "startSummary");
    summary->setWordWrap(true);
    dialog->body()->addWidget(summary);
    if (const QString warning = m_view->cost().throttleWarning(throttle); !warning.isEmpty()) {
        dialog->warn("The throttle is too low.", warning);
    }
    const auto checked = std::make_shared<Plan>();
    connect(dialog, &QDialog::accepted, this, [this, checked, throttle, diskPercent] {
        discard();
        if (checked->moves.empty()) {
            m_messages->showMessage(Tone::Good, "All of the plan's moves have already been made.");
            return;
        }
        workspace().rebalancer().start(*checked, throttle, diskPercent);
        emit started();
    });
    dialog->openFor([cluster = workspace().cluster(), kept = m_view->keptPlan(), checked, diskPercent] {
        return [=](const std::stop_token& stop) {
            return checkNoOtherJob(kept.clusterId)
                .and_then([&] { return preparePlan(*cluster, kept, diskPercent, stop); })
                .map([&](Plan prepared) { *checked = std::move(prepared); });
        };
    });
}

} // namespace topicscope
