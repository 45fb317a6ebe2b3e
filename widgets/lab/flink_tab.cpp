#include "widgets/lab/flink_tab.h"

#include "models/cluster/limits.h"
#include "models/tables/lab_tables.h"
#include "widgets/lab/flow_diagram.h"
#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/stat_tile.h"

namespace topicscope {
namespace {

QList<std::pair<QString, QString>> sinkOptions()
{
    QList<std::pair<QString, QString>> options;
    for (const Partitioner& each : partitioners()) {
        if (each.client == "Flink sink") {
            options.append({each.id, each.option});
        }
    }
    return options;
}

QString explanation(const Prediction& prediction, const FlinkSink& sink)
{
    const Partitioner& partitioner = *prediction.partitioner;
    QStringList sentences{prediction.simulated ? "Simulated." : "", partitioner.note,
                          partitioner.scripted() ? "Your function on the Script tab chooses the partition." : "",
                          partitioner.fromJar ? "Your class on the Java class tab chooses the partition." : ""};
    if (sink.addedPartitions > 0 && !partitioner.cachesPartitions) {
        sentences.append("Added partitions come into use at each subtask's next metadata refresh, and keys move then.");
    }
    sentences.removeAll(QString());
    return sentences.join(' ');
}

} // namespace

FlinkTab::FlinkTab(ScenarioEditor& editor)
    : m_sink(editor.scenario().flink), m_idle(new StatTile("Idle partitions")), m_skew(new StatTile("Skew")),
      m_connections(new StatTile("Broker connections", "Each subtask opens one connection to each broker that it "
                                                       "writes to. The count assumes that leaders are spread evenly.")),
      m_unseen(new StatTile("Unused until a restart", "Partitions that were added after the job started, and that stay "
                                                      "unused because the writer reads the partition list only once.")),
      m_order(ui::label({}, "flinkOrder")), m_note(ui::shrinkable(ui::note())),
      m_problem(new Banner("flinkProblem", false)), m_diagram(new FlowDiagram)
{
    FlinkSink& sink = editor.scenario().flink;
    QCheckBox* keyed = editor.flag("flinkKeyed", sink.keyed, "keyBy before the sink");
    keyed->setToolTip("Without keyBy, records go to the subtasks round-robin.");
    ui::fill(
        this,
        ui::column(
            {ui::row(
                 {{ui::captioned("sink.partitioner", editor.choice("flinkPartitioner", sink.partitioner, sinkOptions)),
                   1},
                  {ui::captioned("Parallelism", editor.number("parallelism", sink.parallelism, 1, limits::parallelism)),
                   1},
                  {ui::captioned("Added partitions",
                                 editor.number("addedPartitions", sink.addedPartitions, 0, limits::partitions)),
                   1},
                  ui::captioned("Upstream", keyed)}),
             m_problem,
             ui::row({{m_idle, 1}, {m_skew, 1}, {m_connections, 1}, {m_unseen, 1}}),
             {ui::card(ui::row({m_diagram})), 1},
             ui::row({m_order, {m_note, 1}})}),
        0);
    // One partitioner's figures must never stand under another's name, however briefly.
    editor.follow(this, [this, &sink] {
        if (sink.partitioner != m_shownPartitioner) {
            clearFlows();
        }
    });
}

void FlinkTab::present(const std::shared_ptr<const Analysis>& analysis)
{
    compute([analysis](const std::stop_token& stop) { return flinkFlows(*analysis, stop); },
            [this, analysis](const Result<FlinkFlows>& flows) {
                if (analysis->scenario.flink.partitioner == m_sink.partitioner) {
                    showFlows(flows, analysis->scenario.flink);
                }
            });
}

void FlinkTab::clearFlows()
{
    m_shownPartitioner.clear();
    m_diagram->setFlows({}, {});
    for (StatTile* tile : {m_idle, m_skew, m_connections, m_unseen}) {
        tile->setValue(format::unknown);
    }
    m_order->clear();
    m_note->clear();
}

void FlinkTab::showFlows(const Result<FlinkFlows>& flows, const FlinkSink& sink)
{
    m_problem->showResult(flows.map([](const FlinkFlows&) {}));
    if (!flows) {
        clearFlows();
        return;
    }
    m_shownPartitioner = sink.partitioner;
    m_diagram->setFlows(*flows, sink);
    const Load load = Load::of(flows->prediction->loads);
    m_idle->setValue(QString("%1 of %2").arg(format::count(load.idle), format::count(load.known)),
                     load.idle > 0 ? Tone::Warning : Tone::Normal);
    m_skew->setValue(format::skew(load.skew()));
    m_connections->setValue(format::count(flows->connections));
    m_unseen->setValue(format::count(flows->unseenPartitions),
                       flows->unseenPartitions > 0 ? Tone::Warning : Tone::Normal);
    ui::showCell(m_order, orderCell(*flows->prediction));
    m_note->setText(explanation(*flows->prediction, sink));
}

} // namespace topicscope
