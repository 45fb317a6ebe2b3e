#include "widgets/overview/overview_page.h"

#include "models/tables/disk_cells.h"
#include "models/tables/quorum_tables.h"
#include "widgets/map/cluster_map.h"
#include "widgets/map/map_canvas.h"
#include "widgets/problems/problem_panel.h"
#include "widgets/shared/age_label.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/polled_list.h"
#include "widgets/shared/stat_tile.h"

#include <QButtonGroup>
#include <QSplitter>
#include <QStackedWidget>

namespace topicscope {
namespace {

constexpr int hottestCount = 20;

} // namespace

OverviewPage::OverviewPage(Workspace& workspace)
    : LivePage(workspace), m_rate(new StatTile("Total msg/s", "≥ means that some partitions' rates are unknown.")),
      m_byteRate(new StatTile(workspace.cluster()->counters() ? "Bytes/s" : "Est. bytes/s",
                              workspace.dialect().text(Phrase::ByteRateSource))),
      m_brokerCount(new StatTile("Brokers")), m_topicCount(new StatTile("Topics", "Internal topics included.")),
      m_partitionCount(new StatTile("Partitions")),
      m_underReplicated(new StatTile("Under-replicated", "Partitions with a replica out of sync.")),
      m_offline(new StatTile("Offline", "Partitions without a leader.")),
      m_brokers(new RowTable(brokerColumns(workspace.dialect()))),
      m_hottest(new RowTable(hotPartitionColumns(workspace.dialect()))),
      m_hottestView(new DataTable("hottest", "Hottest partitions", m_hottest)), m_map(new ClusterMap(workspace)),
      m_tableNote(ui::shrinkable(ui::mutedLabel({}, "tableNote"))), m_sizesAge(new AgeLabel("sizesAge", "Sizes read")),
      m_messages(new Banner("overviewBanner"))
{
    follow({&workspace.metadataPoller(), &workspace.rates(), &workspace.storage()});
    auto* problems = new ProblemPanel(workspace, m_messages);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(ui::gap);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(ui::card(ui::row({m_map}), 8));
    splitter->addWidget(ui::panel(buildTables()));
    splitter->setSizes({6600, 3400});
    ui::fill(this, ui::column({ui::row({{m_rate, 1},
                                        {m_byteRate, 1},
                                        {m_brokerCount, 1},
                                        {m_topicCount, 1},
                                        {m_partitionCount, 1},
                                        {m_underReplicated, 1},
                                        {m_offline, 1}}),
                               m_messages,
                               problems,
                               {splitter, 1}}));
    const bool hasReplicas = workspace.cluster()->replicaAdmin() != nullptr;
    m_underReplicated->setVisible(hasReplicas);
    m_offline->setVisible(hasReplicas);
    for (const auto& [tile, field, order] : {std::tuple{m_rate, Field::Rate, "busiest first"},
                                             {m_byteRate, Field::ByteRate, "busiest first"},
                                             {m_topicCount, Field::Storage, "largest first"},
                                             {m_partitionCount, Field::Partitions, "most partitions first"},
                                             {m_underReplicated, Field::Health, "least healthy first"},
                                             {m_offline, Field::Health, "least healthy first"}}) {
        tile->leadTo(QString("Click to list the topics, %1.").arg(order),
                     [this, field = field] { emit rankingRequested(field); });
    }

    connect(m_map->canvas(), &MapCanvas::partitionChosen, this, &OverviewPage::partitionChosen);
    connect(m_map->canvas(), &MapCanvas::brokerChosen, this, &OverviewPage::brokerChosen);
    connect(problems, &ProblemPanel::remedyChosen, this,
            [this](Remedy remedy, const Problem& problem) { emit remedyChosen(remedy, problem, m_messages); });
    connect(problems, &ProblemPanel::unfolded, splitter, [this, problems, splitter](bool unfolded) {
        splitter->setHidden(unfolded);
        static_cast<QBoxLayout*>(layout())->setStretchFactor(problems, unfolded ? 1 : 0);
    });
}

QLayout* OverviewPage::buildTables()
{
    auto* brokers = new DataTable("brokers", "Brokers", m_brokers);
    brokers->setEmptyText("The cluster lists no brokers.");
    QPushButton* open = ui::button("Open broker", "openBroker", "segment");
    auto* tables = new QStackedWidget;
    tables->addWidget(brokers);
    tables->addWidget(m_hottestView);
    QStringList titles{"Brokers", "Hottest partitions"};
    if (workspace().cluster()->quorumReader()) {
        titles << "KRaft quorum" << "Features";
        tables->addWidget(new PolledList<QuorumNode>(workspace(), workspace().quorum(), "quorum", "The KRaft quorum",
                                                     quorumColumns(), "The quorum lists no nodes."));
        tables->addWidget(new PolledList<FeatureLevel>(workspace(), workspace().features(), "features",
                                                       "Feature levels", featureColumns(),
                                                       "The cluster lists no features."));
    }
    QBoxLayout* tools = ui::row({});
    const QButtonGroup* views = ui::addSegments(tools, "overviewTable", titles, this);
    tools->addWidget(m_tableNote, 1);
    tools->addWidget(m_sizesAge);
    tools->addWidget(open);
    m_brokerCount->leadTo("Click to list the brokers.", [views, brokers] {
        views->button(0)->click();
        brokers->setFocus();
    });

    const auto openBroker = [this, brokers] {
        if (m_brokers->rowCount() > 0) {
            emit brokerChosen(m_brokers->row(std::max(0, brokers->currentIndex().row())).broker.id);
        }
    };
    connect(open, &QPushButton::clicked, this, openBroker);
    connect(brokers, &DataTable::keyActivated, this, openBroker);
    connect(m_hottestView, &DataTable::keyActivated, this, [this] {
        const HotPartitionRow row = m_hottest->row(m_hottestView->currentIndex().row());
        emit partitionChosen(row.topic, row.partition);
    });
    connect(views, &QButtonGroup::idClicked, this, [this, tables, open](int id) {
        tables->setCurrentIndex(id);
        open->setVisible(id == 0);
        refresh();
    });
    QBoxLayout* column = ui::column({tools, {tables, 1}});
    column->setSpacing(6);
    return column;
}

void OverviewPage::refresh()
{
    const Metadata& metadata = workspace().metadata();
    const Storage& storage = *workspace().storage().storage();
    const ClusterSummary summary =
        summarise(metadata, workspace().rates().history().current(), hottestCount, *workspace().storage().byteRates());

    const auto live = std::ssize(metadata.brokers) - std::ranges::count(summary.brokers, true, &BrokerLoad::silent);
    const auto all = std::ssize(summary.brokers);
    const bool missed = std::ranges::any_of(
        summary.brokers, [](const BrokerLoad& each) { return each.silent || (!each.live && each.replicas > 0); });
    m_rate->setValue(format::totalRate(summary.load));
    m_byteRate->setValue(format::totalByteRate(summary.byteLoad));
    m_brokerCount->setValue(live == all ? format::count(live) : QString("%1 of %2").arg(live).arg(all),
                            missed ? Tone::Bad : Tone::Normal);
    m_topicCount->setValue(format::count(std::ssize(metadata.topics)));
    m_partitionCount->setValue(format::count(summary.partitions) +
                               (summary.moving > 0 ? ", " + format::count(summary.moving) + " moving" : ""));
    m_underReplicated->setValue(format::count(summary.underReplicated),
                                summary.underReplicated > 0 ? Tone::Warning : Tone::Normal);
    m_offline->setValue(format::count(summary.offline), summary.offline > 0 ? Tone::Bad : Tone::Normal);

    m_brokers->setRows(brokerRows(summary, storage));
    m_hottest->setRows(hotPartitionRows(summary));
    if (summary.load.known == 0 && summary.partitions > 0) {
        m_hottestView->setEmptyText("Waiting for rates…");
    } else {
        m_hottestView->setEmptyText(summary.load.unknown > 0 ? "Nothing is being written to the partitions that answer."
                                                             : "Nothing is being written.");
    }
    QString note = refusalNote(storage);
    if (m_hottestView->isVisible()) {
        const bool partly = summary.load.known > 0 && summary.load.unknown > 0;
        note = partly
                   ? QString("Ranked among the %1 partitions with a known rate.").arg(format::count(summary.load.known))
                   : "";
    }
    ui::showCell(m_tableNote, {note, Tone::Muted, note});
    m_sizesAge->showAge(workspace().storage().age());
    m_map->refresh();
}

} // namespace topicscope
