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
    if (row.error) {
        states.append("▲ " + row.error->summary);
        return {states.join("  "), std::max(toneOf(row.health), Tone::Warning), row.error->text()};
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

std::vector<PartitionRow> partitionRows(Workspace& workspace, const Topic& topic)
{
    const RatePoller& rates = workspace.rates();
    const std::vector<std::int64_t>& starts = workspace.startOffsets().offsets();
    const Sample& sample = rates.lastSample();
    const auto topicRates = rates.history().current().topic(topic.name);
    const auto byteRates = rates.byteHistory().current().topic(topic.name);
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
        if (id < ends.size() && !sample.errors.empty()) {
            rows.back().error = entry->of(sample.errors)[id];
        }
        if (id < counters.size()) {
            rows.back().leaderAddress = workspace.metadata().addressOf(counters[id].broker);
            rows.back().byteRate = id < byteRates.size() ? byteRates[id] : unknownNumber;
            rows.back().counters = counters[id];
        }
    }
    return rows;
}

std::vector<Column<PartitionRow>> partitionColumns(const Dialect& dialect)
{
    using Row = PartitionRow;
    const auto leaderCell = [](const Row& row) {
        return row.partition.leader ? Cell{QString::number(*row.partition.leader)} : Cell{"none", Tone::Bad};
    };
    const auto ownerCell = [](const Row& row) {
        return row.leaderAddress.isEmpty() ? Cell{format::unknown, Tone::Muted}
                                           : Cell{row.leaderAddress, Tone::Normal, row.leaderAddress};
    };
    const auto isrCell = [](const Row& row) {
        return Cell{joinIds(row.partition.isr, ' '), row.partition.underReplicated() ? Tone::Warning : Tone::Normal};
    };
    const auto span = [](const Row& row) {
        return row.start < 0 || row.end < row.start ? unknownOffset : row.end - row.start;
    };
    const auto rate = [](const Row& row) { return row.rate; };
    const auto severity = [](const Row& row) {
        return static_cast<int>(row.health) * 2 + (row.topicLoad.hot(row.rate) ? 1 : 0);
    };
    const ColumnCatalog<Row> catalog{
        {Field::Partition, partitionColumn<Row>([](const Row& row) { return row.partition.id; })},
        {Field::Leader,
         {.width = 8,
          .cell = leaderCell,
          .number = [](const Row& row) { return row.partition.leader.value_or(-1); },
          .align = Qt::AlignHCenter}},
        {Field::Owner, {{}, -18, ownerCell}},
        {Field::Replicas, {{}, 10, [](const Row& row) { return Cell{joinIds(row.partition.replicas, ' ')}; }}},
        {Field::Isr, {{}, 9, isrCell}},
        {Field::Start, countColumn<Row>({}, 12, &Row::start)},
        {Field::End, countColumn<Row>({}, 12, &Row::end)},
        {Field::Span, countColumn<Row>({}, 12, span)},
        {Field::Rate,
         {{},
          14,
          [](const Row& row) { return Cell{.text = format::rate(row.rate), .bar = row.rate / row.topicLoad.most}; },
          rate,
          rateTip(dialect)}},
        {Field::Share,
         {{},
          8,
          [](const Row& row) { return Cell{format::percent(row.topicLoad.share(row.rate))}; },
          rate,
          "Of the topic's rate."}},
        {Field::ByteRate, bytesColumn<Row>({}, &Row::byteRate)},
        {Field::Storage, bytesColumn<Row>(
                             {}, [](const Row& row) { return row.counters.storedBytes; }, storageTip)},
        {Field::Backlog, countColumn<Row>(
                             {}, 11, [](const Row& row) { return row.counters.backlog; }, backlogTip)},
        {Field::State, {.width = -16, .cell = stateCell, .number = severity, .align = Qt::AlignLeft}},
    };
    return chosenColumns(dialect.columns(TableKind::Partitions), catalog);
}

} // namespace topicscope
