#include "widgets/overview/overview_page.h"

#include "widgets/overview/broker_configs.h"
#include "widgets/overview/cluster_heat_map.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/stat_tile.h"

namespace topicscope {
namespace {

constexpr int hottestCount = 20;

} // namespace

OverviewPage::OverviewPage(Workspace& workspace)
    : LivePage(workspace), m_rate(new StatTile("Total msg/s", "≥ means that some partitions' rates are unknown.")),
      m_brokerCount(new StatTile("Brokers")), m_topicCount(new StatTile("Topics", "Internal topics included.")),
      m_partitionCount(new StatTile("Partitions")),
      m_underReplicated(new StatTile("Under-replicated", "Partitions with a replica out of sync.")),
      m_offline(new StatTile("Offline", "Partitions without a leader.")),
      m_brokers(new RowTable(brokerColumns(workspace.dialect()))),
      m_hottest(new RowTable(hotPartitionColumns(workspace.dialect()))),
      m_hottestView(new DataTable("hottest", "Hottest partitions", m_hottest)), m_heatMap(new ClusterHeatMap),
      m_hottestTitle(ui::shrinkable(ui::heading({})))
{
    follow({&workspace.metadataPoller(), &workspace.rates()});
    const bool hasConfigs = workspace.cluster()->brokerConfigReader() != nullptr;
    const bool hasReplicas = workspace.cluster()->replicaAdmin() != nullptr;
    auto* brokers = new DataTable("brokers", "Brokers", m_brokers);
    brokers->setEmptyText("The cluster lists no brokers.");
    QPushButton* configs = ui::button("Configs…", "brokerConfigs");
    const auto showConfigs = [this, brokers] {
        if (const BrokerRow* row =
                m_brokers->rowCount() > 0 ? &m_brokers->row(std::max(0, brokers->currentIndex().row())) : nullptr) {
            showBrokerConfigs(this, this->workspace().cluster(), row->broker.id);
        }
    };
    if (hasConfigs) {
        connect(configs, &QPushButton::clicked, this, showConfigs);
        connect(brokers, &DataTable::keyActivated, this, showConfigs);
    }
    m_hottestTitle->setMinimumHeight(hasConfigs ? configs->sizeHint().height() : 0);
    ui::fill(this, ui::column({ui::row({{m_rate, 1},
                                        {m_brokerCount, 1},
                                        {m_topicCount, 1},
                                        {m_partitionCount, 1},
                                        {m_underReplicated, 1},
                                        {m_offline, 1}}),
                               {ui::row({{ui::column({ui::row({ui::heading("Brokers"), {}, configs}), brokers}), 6},
                                         {ui::column({m_hottestTitle, m_hottestView}), 5}}),
                                1},
                               ui::heading("Heat map"),
                               {ui::card(ui::row({m_heatMap})), 1}}));
    configs->setVisible(hasConfigs);
    m_underReplicated->setVisible(hasReplicas);
    m_offline->setVisible(hasReplicas);

    connect(m_heatMap, &ClusterHeatMap::partitionClicked, this, &OverviewPage::partitionChosen);
    connect(m_hottestView, &DataTable::keyActivated, this, [this] {
        const HotPartitionRow row = m_hottest->row(m_hottestView->currentIndex().row());
        emit partitionChosen(row.topic, row.partition);
    });
}

void OverviewPage::refresh()
{
    const Metadata& metadata = workspace().metadata();
    const Frame& rates = workspace().rates().history().current();
    const ClusterSummary summary = summarise(metadata, rates, hottestCount);
    const auto live = std::ssize(metadata.brokers) - std::ranges::count(summary.brokers, true, &BrokerLoad::silent);
    const auto all = std::ssize(summary.brokers);

    m_rate->setValue(format::totalRate(summary.load));
    m_brokerCount->setValue(live == all ? format::count(live) : QString("%1 of %2").arg(live).arg(all),
                            live == all ? Tone::Normal : Tone::Bad);
    m_topicCount->setValue(format::count(std::ssize(metadata.topics)));
    m_partitionCount->setValue(format::count(summary.partitions));
    m_underReplicated->setValue(format::count(summary.underReplicated),
                                summary.underReplicated > 0 ? Tone::Warning : Tone::Normal);
    m_offline->setValue(format::count(summary.offline), summary.offline > 0 ? Tone::Bad : Tone::Normal);
    m_brokers->setRows(brokerRows(summary));
    m_hottestTitle->setText(
        summary.load.known > 0 && summary.load.unknown > 0
            ? QString("Hottest of the %1 partitions with a known rate").arg(format::count(summary.load.known))
            : "Hottest partitions");
    m_hottest->setRows(hotPartitionRows(summary));
    if (summary.load.known == 0 && summary.partitions > 0) {
        m_hottestView->setEmptyText("Waiting for rates…");
    } else {
        m_hottestView->setEmptyText(summary.load.unknown > 0 ? "Nothing is being written to the partitions that answer."
                                                             : "Nothing is being written.");
    }
    m_heatMap->setRates(rates);
}

} // namespace topicscope
