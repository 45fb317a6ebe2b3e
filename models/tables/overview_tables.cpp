#include "models/tables/overview_tables.h"

namespace topicscope {

std::vector<BrokerRow> brokerRows(const ClusterSummary& summary)
{
    std::vector<BrokerRow> rows;
    rows.reserve(summary.brokers.size());
    for (const BrokerLoad& broker : summary.brokers) {
        rows.push_back({broker, summary.load.sum});
    }
    return rows;
}

std::vector<Column<BrokerRow>> brokerColumns(const Capabilities& capabilities)
{
    using Row = BrokerRow;
    std::vector<Column<Row>> columns{
        {"Id", 5, [](const Row& row) { return Cell{row.key()}; }, [](const Row& row) { return row.broker.id; }},
        {"Address", -16,
         [](const Row& row) {
             if (row.silent) {
                 return Cell{"▲ no answer: " + row.broker.address(), Tone::Warning,
                             "The cluster lists it as live, but none of its partitions answers."};
             }
             return row.live
                        ? Cell{row.broker.address(), Tone::Normal, row.broker.address()}
                        : Cell{"✖ down", Tone::Bad, "It holds replicas, but the cluster does not list it as live."};
         }},
        {"Rack", 8, [](const Row& row) { return Cell{row.broker.rack, Tone::Normal, row.broker.rack}; }},
        countColumn<Row>(capabilities.replicas ? "Leaders" : "Partitions", 10, &Row::leaders),
        countColumn<Row>("Replicas", 9, &Row::replicas),
        {capabilities.replicas ? "msg/s led" : "msg/s", 11,
         [](const Row& row) {
             return Cell{.text = row.leaders > 0 ? format::totalRate(row.led) : format::rate(0),
                         .bar = row.led.sum / row.clusterRate};
         },
         [](const Row& row) { return row.led.total(); }, "The rate of the partitions whose leader this broker is."},
    };
    dropColumns(columns, capabilities.replicas ? QStringList() : QStringList{"Rack", "Replicas"});
    return inTerms(capabilities.terms, std::move(columns));
}

std::vector<HotPartitionRow> hotPartitionRows(const ClusterSummary& summary)
{
    std::vector<HotPartitionRow> rows;
    rows.reserve(summary.hottest.size());
    for (const HotPartition& partition : summary.hottest) {
        rows.push_back({partition, summary.load.most});
    }
    return rows;
}

std::vector<Column<HotPartitionRow>> hotPartitionColumns(const Terms& terms)
{
    using Row = HotPartitionRow;
    return {
        {"Topic", -10, [](const Row& row) { return Cell{shortName(row.topic), Tone::Normal, row.topic}; }},
        partitionColumn<Row>(&Row::partition),
        countColumn<Row>(terms.say("Leader"), 8, [](const Row& row) { return row.leader.value_or(-1); }),
        {"msg/s", 11,
         [](const Row& row) { return Cell{.text = format::rate(row.rate), .bar = row.rate / row.highestRate}; },
         [](const Row& row) { return row.rate; }},
        {"Of topic", 10,
         [](const Row& row) {
             const bool hot = row.topicLoad.hot(row.rate);
             return Cell{(hot ? "● " : "") + format::percent(row.topicLoad.share(row.rate)),
                         hot ? Tone::Warning : Tone::Normal, hot ? "Hot: at least twice the topic's mean rate." : ""};
         },
         [](const Row& row) { return row.topicLoad.share(row.rate); }, "Its share of its topic's rate."},
    };
}

} // namespace topicscope
