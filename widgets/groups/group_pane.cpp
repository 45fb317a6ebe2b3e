#include "widgets/groups/group_pane.h"

#include "models/groups/group_changes.h"
#include "models/groups/lag_cause.h"
#include "models/problems/group_checks.h"
#include "models/tables/column_position.h"
#include "widgets/groups/lag_chart.h"
#include "widgets/groups/reset_dialog.h"
#include "widgets/shared/age_label.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QButtonGroup>
#include <QStackedWidget>

namespace topicscope {
namespace {

QString factsOf(const Group& group)
{
    QStringList facts{group.isOrdinary() ? "" : group.protocol + " group", group.state,
                      group.assignor.isEmpty() ? "" : group.assignor + " assignor",
                      group.coordinator ? QString("coordinator %1").arg(*group.coordinator) : ""};
    facts.removeAll(QString());
    return facts.join("  ·  ");
}

/// The partition that most needs explaining, if any does.
const PartitionLag* partitionToExplain(const std::vector<LagRow>& rows, const LagTotal& total)
{
    const PartitionLag* found = nullptr;
    for (const LagRow& row : rows) {
        const bool odd = row.lag.isHole() || (row.lag.maybeMarker() && total.sum == total.maybeMarkers);
        found = odd && (!found || row.lag.status > found->status) ? &row.lag : found;
    }
    return found;
}

} // namespace

GroupPane::GroupPane(Workspace& workspace)
    : m_workspace(workspace), m_dialect(workspace.dialect()), m_title(ui::heading({}, 1.15)),
      m_facts(ui::shrinkable(ui::mutedLabel({}, "groupFacts"))), m_age(new AgeLabel("groupAge")),
      m_cause(ui::shrinkable(ui::label({}, "lagCause"))), m_note(new Banner("lagNote", false)),
      m_chart(new LagChart(workspace)), m_lags(new RowTable(lagColumns(m_dialect))),
      m_lagTable(new DataTable("lags", "Lag in each partition", m_lags)),
      m_members(new RowTable(memberColumns(m_dialect))), m_memberTable(new DataTable("members", "Members", m_members))
{
    m_reset = ui::button(m_dialect.text(Phrase::ResetGroup) + "…", "resetOffsets");
    m_delete = ui::button(m_dialect.text(Phrase::DeleteGroup), "deleteGroup");
    m_tables = new QStackedWidget;
    m_tables->addWidget(m_lagTable);
    m_tables->addWidget(m_memberTable);

    QBoxLayout* tools = ui::row({});
    m_views = ui::addSegments(tools, "groupView", {"Partitions", m_dialect.text(Phrase::Members), "Charts"}, this);
    tools->addStretch();
    tools->addWidget(m_reset);
    if (workspace.cluster()->topicUpkeep() ||
        (workspace.cluster()->groups() && workspace.cluster()->groups()->commitDeletion())) {
        QPushButton* drop = workspace.cluster()->topicUpkeep() ? ui::button("Clear backlog…", "clearBacklog")
                                                               : ui::button("Delete commits…", "deleteCommits");
        tools->addWidget(drop);
        connect(drop, &QPushButton::clicked, this, [this] {
            const LagRow* row = m_lags->find(m_lagTable->selectedKey());
            emit clearingRequested(row ? row->lag.place.topic : m_topic);
        });
    }
    tools->addWidget(m_delete);
    ui::fill(this,
             ui::column({ui::row({m_title, m_age, {m_facts, 1}}), m_cause, m_note, tools, {m_chart, 1}, {m_tables, 1}}),
             0);
    layout()->setSpacing(6);

    connect(m_views, &QButtonGroup::idClicked, this, &GroupPane::arrange);
    connect(m_delete, &QPushButton::clicked, this, &GroupPane::deletionRequested);
    connect(m_reset, &QPushButton::clicked, this, [this] {
        if (const WatchedGroup* group = m_workspace.groups().find(m_group)) {
            QMap<QString, QList<int>> selected;
            for (const QModelIndex& index :
                 m_lagTable->isVisible() ? m_lagTable->selectionModel()->selectedRows() : QModelIndexList()) {
                const TopicPartition& place = m_lags->row(index.row()).lag.place;
                selected[place.topic].append(place.partition);
            }
            if (selected.isEmpty() && !m_topic.isEmpty()) {
                selected[m_topic] = {};
            }
            new ResetDialog(this, m_workspace, group->lag, selected);
        }
    });
    connect(m_lagTable, &DataTable::keyActivated, this, [this](const QString& key) {
        if (const LagRow* row = m_lags->find(key)) {
            const TopicPartition place = row->lag.place;
            emit partitionChosen(place.topic, place.partition);
        }
    });
}

/// A tall pane shows the charts above the table. A low one has room for only one of them, so it offers a choice.
void GroupPane::arrange()
{
    constexpr int chartsView = 2;
    const bool tall = height() >= fontMetrics().height() * 25;
    if (tall && m_views->checkedId() == chartsView) {
        m_views->button(0)->setChecked(true);
    }
    const bool onlyCharts = m_views->checkedId() == chartsView;
    m_views->button(chartsView)->setVisible(!tall);
    m_chart->setVisible(tall || onlyCharts);
    m_tables->setVisible(!onlyCharts);
    m_tables->setCurrentIndex(m_views->checkedId());
}

void GroupPane::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

QSize GroupPane::minimumSizeHint() const
{
    return {QWidget::minimumSizeHint().width(), fontMetrics().height() * 14};
}

void GroupPane::showGroup(const WatchedGroup& group, const QString& topic)
{
    const GroupLag& lag = group.lag;
    m_topic = topic;
    if (m_group != lag.group.name) {
        m_group = lag.group.name;
        m_lagTable->clearFilter();
        m_memberTable->clearFilter();
        m_lagTable->clearSelection();
        m_lagTable->scrollToTop();
    }
    m_title->setText(m_title->fontMetrics().elidedText(m_group, Qt::ElideMiddle, width() * 2 / 3));
    m_title->setToolTip(format::tooltip(m_group));
    const Age age = m_workspace.groups().ageOf(group);
    // After a failed read, neither its time nor the facts from before it describe the group.
    m_age->showAge(lag.error ? Age() : age);
    m_facts->setText(lag.error ? "" : factsOf(lag.group));
    const std::vector<LagRow> rows = lagRows(group, topic, age);
    m_lags->setRows(rows);
    QSet<QString> topics;
    for (const LagRow& row : rows) {
        topics.insert(row.lag.place.topic);
    }
    if (const auto column = columnPosition(m_dialect, TableKind::Lags, Field::Topic)) {
        m_lagTable->hideForRoom(*column, !topic.isEmpty());
    }
    m_chart->showGroup(group, topic, m_workspace.storage().recordSize(topics));
    m_lagTable->setEmptyText(group.read ? m_dialect.text(Phrase::NoCommits) : "Loading…");
    m_members->setRows(lag.error ? std::vector<MemberRow>() : memberRows(lag));
    m_memberTable->setEmptyText(lag.error ? "Could not be read." : m_dialect.text(Phrase::NoMembers));

    const QString cause = age.late() ? QString() : causeOf(group);
    ui::showCell(m_cause, {"▲ " + cause, Tone::Warning, cause});
    m_cause->setVisible(!cause.isEmpty());

    const LagTotal total = lag.total(topic);
    const PartitionLag* odd = lag.error ? nullptr : partitionToExplain(rows, total);
    if (lag.error && !m_workspace.outageExplains(*lag.error)) {
        m_note->showError(*lag.error);
    } else if (odd && odd->isHole()) {
        m_note->showMessage(Tone::Warning,
                            m_dialect.text(Phrase::IncompleteLagNote).arg(format::counted(total.holes, "partition")),
                            QString("Partition %1 of %2: %3")
                                .arg(QString::number(odd->place.partition), odd->place.topic, odd->explanation()));
    } else if (odd && !(group.history.pace(topic).produce > 0)) {
        m_note->showMessage(Tone::Normal, markerExplanation);
    } else {
        m_note->hide();
    }
}

QString GroupPane::causeOf(const WatchedGroup& group) const
{
    const Stall stall = group.progress.stall(m_topic);
    if (stall == Stall::None) {
        return lagCause(group.lag, group.history.pace(m_topic), m_topic, m_dialect);
    }
    const PartitionLag& partition = *std::ranges::find_if(group.lag.partitions, [&](const PartitionLag& each) {
        return (m_topic.isEmpty() || each.place.topic == m_topic) && group.progress.stall(each.place) == stall;
    });
    if (stall == Stall::Stuck) {
        return stuckStatement(group.lag.group, partition, *m_workspace.cluster()) + ' ' +
               (partition.readers > 1 ? lagHolders(group.lag, m_topic, m_dialect) : QString());
    }
    const Blockage* blockage = m_workspace.blockages().latest().find(partition.place);
    return blockage ? blockage->sentence()
                    : QString("Partition %1 is blocked by an open transaction.").arg(partition.place.partition);
}

void GroupPane::showMembers(bool members)
{
    m_views->button(members ? 1 : 0)->click();
}

int GroupPane::chartSeconds() const
{
    return m_chart->seconds();
}

void GroupPane::setSelection(const QStringList& groups)
{
    const bool several = groups.size() > 1;
    m_delete->setText(several ? QString("Delete these %1…").arg(groups.size()) : m_dialect.text(Phrase::DeleteGroup));
    m_reset->setEnabled(!several);
    m_reset->setToolTip(several ? "Select a single group to reset." : "");
}

} // namespace topicscope
