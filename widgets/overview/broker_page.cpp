#include "widgets/overview/broker_page.h"

#include "models/rates/cluster_summary.h"
#include "models/tables/config_table.h"
#include "models/tables/disk_cells.h"
#include "widgets/admin/bulk_dialogs.h"
#include "widgets/shared/age_label.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/history_plot.h"
#include "widgets/shared/polled_list.h"
#include "widgets/shared/stat_tile.h"

#include <QButtonGroup>
#include <QTabWidget>

namespace topicscope {
namespace {

void showOnTile(StatTile* tile, Cell cell)
{
    // The tile draws the mark of a warning itself.
    tile->setValue(cell.text.remove("▲ ").remove("✖ "), cell.tone == Tone::Muted ? Tone::Normal : cell.tone);
    tile->setToolTip(format::tooltip(cell.tip));
}

} // namespace

BrokerPage::BrokerPage(Workspace& workspace)
    : LivePage(workspace), m_title(ui::heading({}, 1.4)), m_facts(ui::shrinkable(ui::mutedLabel({}, "brokerFacts"))),
      m_sizesAge(new AgeLabel("sizesAge", "Sizes read")), m_problem(new Banner("brokerProblem", false)),
      m_messages(new Banner("brokerBanner")), m_size(new StatTile("Size")), m_free(new StatTile("Disk free")),
      m_growth(new StatTile("Growth")), m_untilFull(new StatTile("Full in")),
      m_leaders(new StatTile(workspace.cluster()->replicaAdmin() ? "Leaders / replicas" : "Partitions")),
      m_rate(new StatTile(workspace.cluster()->replicaAdmin() ? "Leader msg/s" : "msg/s")),
      m_chart(new HistoryPlot("The broker's load over time", 65)),
      m_replicas(new RowTable(replicaColumns(workspace.dialect()))),
      m_replicaTable(new DataTable("brokerPartitions", "The broker's partitions", m_replicas)),
      m_dirs(new RowTable(dirColumns())), m_dirTable(new DataTable("logDirs", "Log directories", m_dirs))
{
    follow({&workspace.metadataPoller(), &workspace.rates(), &workspace.storage()});
    QPushButton* even = ui::button("Even out the cluster…", "evenOut");
    QPushButton* drain = ui::button("Drain…", "drainBroker");
    QPushButton* fill = ui::button("Fill…", "fillBroker");
    ui::fill(
        this,
        ui::column({ui::row({m_title, {m_facts, 1}, m_sizesAge, even, fill, drain}),
                    m_problem,
                    m_messages,
                    ui::row({{m_size, 1}, {m_free, 1}, {m_growth, 1}, {m_untilFull, 1}, {m_leaders, 1}, {m_rate, 1}}),
                    {buildChart(), 2},
                    {buildTabs(), 3}}));
    for (QWidget* widget : {m_free, m_growth, m_untilFull}) {
        widget->setVisible(workspace.cluster()->logInspector() != nullptr);
    }
    for (const auto& [button, kind] :
         {std::pair{even, Goal::Kind::Even}, {drain, Goal::Kind::Drain}, {fill, Goal::Kind::Fill}}) {
        button->setVisible(workspace.cluster()->replicaMover() != nullptr);
        connect(button, &QPushButton::clicked, this, [this, kind = kind] {
            emit planRequested(kind == Goal::Kind::Even ? Goal() : Goal{kind, {m_broker}});
        });
    }
}

QWidget* BrokerPage::buildChart()
{
    QBoxLayout* corner = ui::row({});
    m_units = ui::addSegments(corner, "brokerUnit", {"Messages", "Bytes", "Size"}, this);
    corner->addStretch();
    ui::fill(m_chart, ui::column({corner, {}}), 2);
    m_chart->setObjectName("brokerChart");
    m_chart->axisRect()->setMinimumMargins({0, 16, 15, 0});
    m_chart->setMinimumHeight(fontMetrics().height() * 8);
    connect(m_units, &QButtonGroup::idClicked, this, &BrokerPage::showChart);
    return ui::card(ui::row({m_chart}), 3);
}

QWidget* BrokerPage::buildTabs()
{
    auto* tabs = new QTabWidget;
    tabs->setObjectName("brokerTabs");
    tabs->addTab(m_replicaTable, "Partitions");
    tabs->setTabVisible(tabs->addTab(m_dirTable, "Log directories"), workspace().cluster()->logInspector() != nullptr);
    tabs->setTabVisible(tabs->addTab(buildConfigs(), "Configs"),
                        workspace().cluster()->brokerConfigReader() != nullptr);
    connect(m_replicaTable, &DataTable::keyActivated, this, [this](const QString& key) {
        if (const ReplicaRow* row = m_replicas->find(key)) {
            const TopicPartition place = row->place;
            emit partitionChosen(place.topic, place.partition);
        }
    });
    if (workspace().cluster()->replicaMover()) {
        auto* move = new QAction("Move this partition…", m_replicaTable);
        move->setObjectName("moveReplica");
        m_replicaTable->insertAction(m_replicaTable->actions().front(), move);
        connect(move, &QAction::triggered, this, [this] {
            if (const ReplicaRow* row = m_replicas->find(m_replicaTable->selectedKey())) {
                emit planRequested(
                    {.kind = Goal::Kind::ByHand, .topic = row->place.topic, .partition = row->place.partition});
            }
        });
    }
    return tabs;
}

QWidget* BrokerPage::buildConfigs()
{
    const bool editable = workspace().cluster()->brokerConfigEditor() != nullptr;
    auto* list = new PolledList<ConfigRow, Configs>(
        workspace(), workspace().brokerConfigs(), "configs", "Broker configs",
        editable ? brokerConfigColumns() : configColumns(), "The broker lists no configs.", configRows);
    if (editable) {
        const auto change = [this, list] {
            dialogs::changeBrokerConfig(workspace(), m_broker, list->table()->selectedKey(), m_messages);
        };
        QPushButton* button = ui::button("Change…", "editBrokerConfig");
        list->addTools(
            ui::row({{list->table()->addFilterBox("brokerConfigFilter", "Filter by key or value"), 1}, {}, button}));
        list->table()->addRowAction("Change…", "editBrokerConfig:row", change);
        connect(button, &QPushButton::clicked, this, change);
        connect(list->table(), &DataTable::keyActivated, this, change);
    }
    return list;
}

void BrokerPage::showBroker(int broker)
{
    if (std::exchange(m_broker, broker) != broker) {
        workspace().focusOnBroker(broker);
        m_title->setText(QString("Broker %1").arg(broker));
        m_messages->hide();
        m_listing.cancel();
        m_nextRows = {};
        m_replicaTable->clearFilter();
        m_replicaTable->setEmptyText("Loading…");
        m_replicas->setRows({});
        refresh();
    }
}

void BrokerPage::refresh()
{
    showFigures();
    showChart();
    showReplicas();
}

void BrokerPage::showFigures()
{
    const Storage& storage = *workspace().storage().storage();
    const ClusterSummary summary = summarise(workspace().metadata(), workspace().rates().history().current(), 1);
    const auto found =
        std::ranges::find(summary.brokers, m_broker, [](const BrokerLoad& each) { return each.broker.id; });
    const BrokerLoad load = found == summary.brokers.end() ? BrokerLoad{.live = false} : *found;
    const BrokerDisk disk = load.live ? storage.diskOf(m_broker) : BrokerDisk();
    QStringList facts{load.broker.host.isEmpty() ? "" : load.broker.address(),
                      load.broker.rack.isEmpty() ? "" : "rack " + load.broker.rack};
    facts.removeAll(QString());
    m_facts->setText(facts.join("  ·  "));
    m_sizesAge->showAge(workspace().storage().age());
    showOnTile(m_size, brokerSizeCell(disk, storage.refusal.has_value()));
    showOnTile(m_free, freeSpaceCell(disk.freeBytes, disk.totalBytes, disk.fullness));
    showOnTile(m_growth, growthCell(disk.growth, disk.growthSeconds));
    Cell untilFull = timeUntilFullCell(disk.secondsUntilFull, disk.growthSeconds);
    untilFull.tip = (timeUntilFullTip + '\n' + untilFull.tip).trimmed();
    showOnTile(m_untilFull, untilFull);
    m_leaders->setValue(format::count(load.leaders) +
                        (workspace().cluster()->replicaAdmin() ? " / " + format::count(load.replicas) : ""));
    m_rate->setValue(load.leaders > 0 ? format::totalRate(load.led) : format::rate(0));
    m_dirs->setRows(dirRows(disk));
    m_dirTable->setEmptyText(workspace().storage().everRead() ? "The broker's log directories are unknown."
                                                              : "Loading…");

    // The window's own banner tells of a dead broker that holds replicas.
    if (!load.live && load.replicas == 0) {
        m_problem->showMessage(Tone::Normal,
                               "The cluster does not list this broker as live, and no partition has a replica on it.");
    } else if (disk.error && !workspace().outageExplains(*disk.error)) {
        m_problem->showMessage(Tone::Warning, "The broker's sizes could not be read. " + disk.error->summary);
    } else if (storage.refusal) {
        m_problem->showMessage(Tone::Normal, refusalNote(storage));
    } else {
        m_problem->hide();
    }
}

void BrokerPage::showChart()
{
    const int unit = m_units->checkedId();
    const QStringList units{"msg/s", workspace().cluster()->counters() ? "bytes/s" : "est. bytes/s",
                            workspace().storage().storage()->refusal ? "est. bytes" : "bytes"};
    const auto figure = std::array{&BrokerPoint::rate, &BrokerPoint::byteRate, &BrokerPoint::storedBytes}.at(unit);
    const QString leading = workspace().cluster()->replicaAdmin() ? "leads" : "owns";
    HistoryPlot::Content content{
        units[unit], unit > 0, {}, {{unit == 2 ? "Stored" : "Written to partitions that the broker " + leading}}};
    for (const BrokerPoint& point : workspace().storage().brokerHistory().of(m_broker)) {
        content.times.push_back(point.seconds);
        content.lines.front().values.push_back(point.*figure);
    }
    content.events = workspace().history().eventsOf({}, {}, Clock::epochMs() - RateHistory::keptMs);
    std::erase_if(content.events, [](const Event& event) { return event.kind == EventKind::Rebalance; });
    m_chart->setContent(std::move(content));
}

void BrokerPage::showReplicas()
{
    // Handing very many rows to the table takes long enough to be seen, so it is done less often.
    constexpr double rowsPerSecond = 4000;
    if (m_listing.running() || Clock::now() < m_nextRows) {
        return;
    }
    m_listing.run([source = workspace().mapSource(),
                   broker = m_broker](const std::stop_token&) { return replicaRows(source, broker); },
                  [this](std::vector<ReplicaRow> rows) {
                      m_nextRows = Clock::now() + fromSeconds(rows.size() / rowsPerSecond);
                      m_replicas->setRows(std::move(rows));
                      m_replicaTable->setEmptyText("The broker holds no partition.");
                  });
}

} // namespace topicscope
