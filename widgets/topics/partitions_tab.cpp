#include "widgets/topics/partitions_tab.h"

#include "widgets/rates/rate_chart.h"
#include "widgets/shared/age_label.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/topics/topic_dialogs.h"

#include <QSplitter>

namespace topicscope {

PartitionsTab::PartitionsTab(Workspace& workspace, Banner* messages)
    : LivePage(workspace), m_chart(new RateChart(workspace, messages)),
      m_partitions(new RowTable(partitionColumns(workspace.dialect()))),
      m_table(new DataTable("partitions", "Partitions", m_partitions)),
      m_startsAge(new AgeLabel("startsAge", "Start offsets read"))
{
    follow({&workspace.metadataPoller(), &workspace.rates(), &workspace.storage()});
    if (std::ranges::count(workspace.dialect().columns(TableKind::Partitions), Field::Start, &ColumnChoice::field) >
        0) {
        follow({&workspace.startOffsets()});
    }
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(ui::gap);
    splitter->addWidget(m_chart);
    splitter->addWidget(m_table);
    splitter->setSizes({1000, 1000});
    ui::fill(this, ui::column({{splitter, 1}, m_startsAge}), 0);
    layout()->setContentsMargins(0, ui::gap, 0, 0);
    m_table->setEmptyText("No partitions to show.");

    connect(m_chart, &RateChart::momentClicked, this, [this](int partition, const TimeRange& sample, bool past) {
        selectPartition(partition);
        emit momentChosen(partition, sample, past);
    });
    connect(m_chart, &RateChart::keysRequested, this, &PartitionsTab::keysRequested);
    connect(m_table, &DataTable::selectedKeyChanged, this,
            [this](const QString& key) { m_chart->setSelectedPartition(key.isEmpty() ? -1 : key.toInt()); });
    if (workspace.cluster()->recordDeletion()) {
        offerActions(messages);
    }
}

void PartitionsTab::offerActions(Banner* messages)
{
    QPushButton* button = ui::button("Delete records…", "deleteRecords");
    QLabel* selection = ui::mutedLabel();
    QPushButton* factor = ui::button("Change the replication factor…", "changeFactor");
    QPushButton* move = ui::button("Move…", "movePartition");
    QWidget* bar = ui::panel(ui::row({selection, {}, factor, move, button}));
    for (const auto& [planner, kind] : {std::pair{factor, Goal::Kind::Factor}, {move, Goal::Kind::ByHand}}) {
        planner->setVisible(workspace().cluster()->replicaMover() != nullptr);
        connect(planner, &QPushButton::clicked, this, [this, kind = kind] {
            emit planRequested({.kind = kind, .topic = m_topic, .partition = m_table->selectedKey().toInt()});
        });
    }
    layout()->addWidget(bar);
    bar->hide();
    connect(m_table, &DataTable::selectedKeyChanged, bar, [this, bar, selection, move](const QString& key) {
        const qsizetype count = m_table->selectionModel()->selectedRows().size();
        selection->setText(count == 1 ? QString("Partition %1 is selected.").arg(key)
                                      : format::count(count) + " partitions are selected.");
        move->setEnabled(count == 1);
        bar->setVisible(!key.isEmpty());
    });
    connect(button, &QPushButton::clicked, this, [this, messages] {
        std::vector<PartitionRow> rows;
        for (const QModelIndex& selected : m_table->selectionModel()->selectedRows()) {
            rows.push_back(m_partitions->row(selected.row()));
        }
        if (const Topic* topic = workspace().metadata().find(m_topic); topic && !rows.empty()) {
            dialogs::deleteRecords(this, workspace(), *topic, rows,
                                   [messages](const QString& outcome) { messages->showMessage(Tone::Good, outcome); });
        }
    });
}

void PartitionsTab::setTopic(const QString& topic)
{
    m_topic = topic;

    m_table->clearFilter();
    m_table->clearSelection();
    m_table->scrollToTop();
    m_chart->setTopic(topic);
    refresh();
}

void PartitionsTab::selectPartition(int partition)
{
    m_table->selectKey(QString::number(partition));
}

void PartitionsTab::showRange(const TimeRange& range)
{
    m_chart->showRange(range);
}

void PartitionsTab::refresh()
{
    const Topic* topic = workspace().metadata().find(m_topic);
    m_partitions->setRows(topic ? partitionRows(workspace(), *topic) : std::vector<PartitionRow>());
    // The local start takes the place of the span, since a small window has no room for both.
    const bool tiered = !workspace().startOffsets().localOffsets().empty();
    for (int index = 0; const ColumnChoice& column : workspace().dialect().columns(TableKind::Partitions)) {
        m_table->showColumnIf(index++, column.field != (tiered ? Field::Span : Field::LocalStart));
    }
    m_startsAge->showAge(topic ? workspace().startOffsets().age() : Age());
    m_chart->refresh();
}

} // namespace topicscope
