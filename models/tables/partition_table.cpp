#include "models/tables/partition_table.h"

#include "models/tables/disk_cells.h"
#include "models/tables/topic_tables.h"

namespace topicscope {
namespace {

Cell stateCell(const PartitionRow& row)
{
    QStringList states;
    if (row.health != Health::Healthy && row.health != Health::Moving) {
        states.append(markOf(row.health) + healthName(row.health));
    }
    if (row.partition.moving()) {
        states.append(markOf(Health::Moving) + healthName(Health::Moving) +
                      (row.copiedShare >= 0 ? ", " + format::percent(row.copiedShare) : ""));
    }
    if (row.health > Health::NonPreferredLeader && row.partition.leaderMisplaced()) {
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
    return {states.join("  "), row.health <= Health::Moving && hot ? Tone::Warning : toneOf(row.health),
            states.join('\n') +
                (hot ? "\nHot: at least twice the topic's mean rate, or 90% of a topic with two partitions." : "")};
}

Cell replicasCell(const PartitionRow& row)
{
    const Partition& partition = row.partition;
    if (!partition.moving()) {
        return {joinIds(partition.replicas, ' ')};
    }
    const QString route = moveOf({}, partition, {}).route();
    return {route, Tone::Normal, "Moving: " + route};
}

Cell partitionSizeCell(const PartitionRow& row)
{
    Cell cell = sizeCell(row.size, row.sizeEstimated);
    for (const StoredCopy& copy : row.sizeEstimated || row.copies.size() < 2 ? std::vector<StoredCopy>() : row.copies) {
        cell.tip += QString("\nOn broker %1: %2").arg(copy.broker).arg(format::bytes(copy.bytes));
    }
    return cell;
}

} // namespace

std::vector<PartitionRow> partitionRows(Workspace& workspace, const Topic& topic)
{
    const RatePoller& rates = workspace.rates();
    const std::vector<std::int64_t>& starts = workspace.startOffsets().offsets();
    const std::vector<std::int64_t>& localStarts = workspace.startOffsets().localOffsets();
    const Sample& sample = rates.lastSample();
    const auto topicRates = rates.history().current().topic(topic.name);
    const RateSlice byteRates{nullptr, workspace.storage().byteRates()->topic(topic.name)};
    const Storage& storage = *workspace.storage().storage();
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
        PartitionRow& row = rows.back();
        const int position = storage.positionOf({topic.name, partition.id});
        row.localStart = id < localStarts.size() ? localStarts[id] : unknownOffset;
        row.byteRate = byteRates.rate(partition.id);
        row.size = storage.sizeAt(position);
        row.sizeEstimated = storage.refusal.has_value();
        row.copies.assign(storage.copiesAt(position).begin(), storage.copiesAt(position).end());
        row.copiedShare = storage.copiedShare({topic.name, partition.id}, partition.adding);
        if (id < counters.size()) {
            row.leaderAddress = workspace.metadata().addressOf(counters[id].broker);
            row.counters = counters[id];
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
        {Field::Replicas, {{}, 12, replicasCell}},
        {Field::Isr, {{}, 9, isrCell}},
        {Field::Start, countColumn<Row>({}, -7, &Row::start)},
        {Field::LocalStart, countColumn<Row>({}, 12, &Row::localStart)},
        {Field::End, countColumn<Row>({}, -9, &Row::end)},
        {Field::Span, countColumn<Row>({}, -9, span)},
        {Field::Rate,
         {{},
          10,
          [](const Row& row) { return Cell{.text = format::rate(row.rate), .bar = row.rate / row.topicLoad.most}; },
          rate,
          rateTip(dialect)}},
        {Field::Share,
         {{},
          8,
          [](const Row& row) { return Cell{format::percent(row.topicLoad.share(row.rate))}; },
          rate,
          "The partition's share of the topic's rate."}},
        {Field::ByteRate, byteRateColumn<Row>({}, &Row::byteRate, dialect.text(Phrase::ByteRateSource))},
        {Field::Storage, {{}, 11, partitionSizeCell, [](const Row& row) { return row.size; }, storageTip}},
        {Field::Backlog, countColumn<Row>(
                             {}, 11, [](const Row& row) { return row.counters.backlog; }, backlogTip)},
        {Field::State,
         {.width = -16, .cell = stateCell, .number = severity, .align = Qt::AlignLeft, .elide = Qt::ElideRight}},
    };
    return chosenColumns(dialect.columns(TableKind::Partitions), catalog);
}

} // namespace topicscope
