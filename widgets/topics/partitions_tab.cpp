#include "widgets/topics/partitions_tab.h"

#include "widgets/rates/rate_chart.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/topics/topic_dialogs.h"

#include <QSplitter>

namespace topicscope {

using namespace std::chrono_literals;

PartitionsTab::PartitionsTab(ClusterMonitor& monitor, Banner* messages)
    : LivePage(monitor), m_chart(new RateChart(monitor, messages)),
      m_partitions(new RowTable(partitionColumns(monitor.cluster()->capabilities()))),
      m_table(new DataTable("partitions", "Partitions", m_partitions))
{
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(ui::gap);
    splitter->addWidget(m_chart);
    splitter->addWidget(m_table);
    splitter->setSizes({1000, 1000});
    ui::fill(this, ui::column({{splitter, 1}}), 0);
    layout()->setContentsMargins(0, ui::gap, 0, 0);
    m_table->setEmptyText("No partitions to show.");

    connect(m_chart, &RateChart::momentClicked, this, [this](int partition, qint64 timeMs) {
        selectPartition(partition);
        emit momentChosen(partition, timeMs);
    });
    connect(m_table, &DataTable::selectedKeyChanged, this,
            [this](const QString& key) { m_chart->setSelectedPartition(key.isEmpty() ? -1 : key.toInt()); });
    if (monitor.cluster()->capabilities().recordDeletion) {
        offerRecordDeletion(messages);
    }
}

void PartitionsTab::offerRecordDeletion(Banner* messages)
{
    QPushButton* button = ui::button("Delete records…", "deleteRecords");
    QLabel* selection = ui::mutedLabel();
    QWidget* bar = ui::panel(ui::row({selection, {}, button}));
    layout()->addWidget(bar);
    bar->hide();
    connect(m_table, &DataTable::selectedKeyChanged, bar, [bar, selection](const QString& key) {
        selection->setText(QString("Partition %1 is selected.").arg(key));
        bar->setVisible(!key.isEmpty());
    });
    connect(button, &QPushButton::clicked, this, [this, messages] {
        if (const PartitionRow* row = m_partitions->find(m_table->selectedKey())) {
            dialogs::deleteRecords(this, monitor(), m_topic, *row, [this, messages, id = row->key()](qint64 start) {
                m_startsDue = {};
                messages->showMessage(Tone::Good,
                                      QString("Partition %1 now starts at offset %2.").arg(id, format::count(start)));
            });
        }
    });
}

void PartitionsTab::setTopic(const QString& topic)
{
    m_topic = topic;
    m_startsRead.cancel();
    m_starts.clear();
    m_startsDue = {};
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

void PartitionsTab::refresh()
{
    if (const Topic* topic = monitor().metadata().find(m_topic); topic && !monitor().capabilities().counters) {
        readStartOffsets(*topic);
    }
    showRows();
    m_chart->refresh();
}

/// Start offsets move rarely and matter only here, so the monitor does not poll them for the whole cluster.
void PartitionsTab::readStartOffsets(const Topic& topic)
{
    if (!sameTopicId(std::exchange(m_startsTopicId, topic.id), topic.id)) {
        m_starts.clear();
    }
    if (m_startsRead.running() || (Clock::now() < m_startsDue && m_starts.size() == topic.partitions.size())) {
        return;
    }
    m_startsRead.run([cluster = monitor().cluster(),
                      topic](const std::stop_token& stop) { return readOffsets(*cluster, topic, LogEnd::Start, stop); },
                     [this](std::vector<std::int64_t> starts) {
                         m_startsDue = Clock::now() + (std::ranges::count(starts, unknownOffset) > 0 ? 500ms : 5000ms);
                         m_starts = std::move(starts);
                         showRows();
                     });
}

void PartitionsTab::showRows()
{
    const Topic* topic = monitor().metadata().find(m_topic);
    m_partitions->setRows(topic ? partitionRows(monitor(), *topic, m_starts) : std::vector<PartitionRow>());
}

} // namespace topicscope
