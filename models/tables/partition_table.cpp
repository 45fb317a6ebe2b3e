#include "models/tables/partition_table.h"

#include "models/tables/topic_tables.h"

namespace topicscope {
namespace {

Cell stateCell(const PartitionRow& row)
{
    QStringList states;
    if (row.health != Health::Healthy) {
        states.append(markOf(row.health) + healthName(row.health));
    }
    if (const Partition& partition = row.partition; row.health > Health::NonPreferredLeader && partition.leader &&
                                                    !partition.replicas.empty() &&
                                                    partition.leader != partition.replicas.front()) {
        states.append(markOf(Health::NonPreferredLeader) + healthName(Health::NonPreferredLeader));
    }
    if (row.health != Health::Offline && row.end == unknownOffset && row.topicLoad.known > 0) {
        states.append("no answer");
    }
    const bool hot = row.topicLoad.hot(row.rate);
    if (hot) {
        states.append("● hot");
    } else if (row.rate == 0 && row.topicLoad.sum > 0) {
        states.append("idle");
    }
    return {states.join("  "), row.health == Health::Healthy && hot ? Tone::Warning : toneOf(row.health),
            states.join('\n') + (hot ? "\nHot: at least twice the topic's mean rate." : "")};
}

} // namespace

std::vector<PartitionRow> partitionRows(const ClusterMonitor& monitor, const Topic& topic,
                                        const std::vector<std::int64_t>& starts)
{
    const Sample& sample = monitor.lastSample();
    const auto topicRates = monitor.history().current().topic(topic.name);
    const auto byteRates = monitor.byteHistory().current().topic(topic.name);
    const auto counters = sample.countersOf(topic.name);
    const Layout::Entry* entry = sample.frame ? sample.frame->layout->find(topic.name) : nullptr;
    const auto ends = entry ? entry->of(sample.ends) : std::span<const std::int64_t>();
    const Load load = Load::of(topicRates);
    std::vector<PartitionRow> rows;
    rows.reserve(topic.partitions.size());
    for (const Partition& partition : topic.partitions) {
        const auto id = static_cast<size_t>(partition.id);
        rows.push_back({partition, topic.health(partition), id < starts.size() ? starts[id] : unknownOffset,
                        id < ends.size() ? ends[id] : unknownOffset,
                        id < topicRates.size() ? topicRates[id] : unknownNumber, load});
        if (id < counters.size()) {
            rows.back().leaderAddress = monitor.metadata().addressOf(counters[id].broker);
            rows.back().byteRate = id < byteRates.size() ? byteRates[id] : unknownNumber;
            rows.back().counters = counters[id];
        }
    }
    return rows;
}

std::vector<Column<PartitionRow>> partitionColumns(const Capabilities& capabilities)
{
    using Row = PartitionRow;
    std::vector<Column<Row>> columns{
        partitionColumn<Row>([](const Row& row) { return row.partition.id; }),
        {"Leader",
         8,
         [](const Row& row) {
             return row.partition.leader ? Cell{QString::number(*row.partition.leader)} : Cell{"none", Tone::Bad};
         },
         [](const Row& row) { return row.partition.leader.value_or(-1); },
         {},
         Qt::AlignHCenter},
        countColumn<Row>("Start", 12, &Row::start, "The offset of the oldest record kept."),
        countColumn<Row>("End", 12, &Row::end, "The offset that the next record will get."),
        countColumn<Row>(
            "Offset span", 12,
            [](const Row& row) { return row.start < 0 || row.end < row.start ? unknownOffset : row.end - row.start; },
            "End minus start. It is not a count of records: compaction leaves holes, and transaction markers take "
            "offsets."),
        {"msg/s", 14,
         [](const Row& row) { return Cell{.text = format::rate(row.rate), .bar = row.rate / row.topicLoad.most}; },
         [](const Row& row) { return row.rate; }, rateTip(capabilities)},
        {"Share", 8, [](const Row& row) { return Cell{format::percent(row.topicLoad.share(row.rate))}; },
         [](const Row& row) { return row.rate; }, "Of the topic's rate."},
        {"State",
         -16,
         stateCell,
         [](const Row& row) { return static_cast<int>(row.health) * 2 + (row.topicLoad.hot(row.rate) ? 1 : 0); },
         {},
         Qt::AlignLeft},
    };
    if (capabilities.replicas) {
        columns.insert(columns.begin() + 2,
                       {{"Replicas", 10, [](const Row& row) { return Cell{joinIds(row.partition.replicas, ' ')}; },
                         nullptr, "The first is the preferred leader."},
                        {"ISR", 9,
                         [](const Row& row) {
                             return Cell{joinIds(row.partition.isr, ' '),
                                         row.partition.underReplicated() ? Tone::Warning : Tone::Normal};
                         },
                         nullptr, "The replicas that are in sync."}});
    }
    if (capabilities.counters) {
        dropColumns(columns, {"Leader", "Start", "End", "Offset span"});
        columns.insert(columns.begin() + 1, {"Owner broker", -18, [](const Row& row) {
                                                 return row.leaderAddress.isEmpty()
                                                            ? Cell{format::unknown, Tone::Muted}
                                                            : Cell{row.leaderAddress, Tone::Normal, row.leaderAddress};
                                             }});
        columns.insert(
            columns.end() - 1,
            {bytesColumn<Row>("Bytes/s", &Row::byteRate,
                              "As written: batched, and compressed if the producer compresses."),
             bytesColumn<Row>(
                 "Storage", [](const Row& row) { return row.counters.storedBytes; }, storageTip),
             countColumn<Row>("Backlog", 11, [](const Row& row) { return row.counters.backlog; }, backlogTip)});
    }
    return columns;
}

} // namespace topicscope
