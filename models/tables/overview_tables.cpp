#include "models/tables/overview_tables.h"

#include "models/tables/disk_cells.h"

namespace topicscope {

std::vector<BrokerRow> brokerRows(const ClusterSummary& summary, const Storage& storage)
{
    std::int64_t mostBytes = 0;
    for (const auto& [broker, disk] : storage.brokers) {
        mostBytes = std::max(mostBytes, disk.bytes);
    }
    std::vector<BrokerRow> rows;
    rows.reserve(summary.brokers.size());
    for (const BrokerLoad& broker : summary.brokers) {
        rows.push_back({broker, summary.load.sum, broker.live ? storage.diskOf(broker.broker.id) : BrokerDisk(),
                        mostBytes, storage.refusal.has_value()});
    }
    return rows;
}

std::vector<Column<BrokerRow>> brokerColumns(const Dialect& dialect)
{
    using Row = BrokerRow;
    const auto storedCell = [](const Row& row) {
        Cell cell = brokerSizeCell(row.disk, row.estimated);
        cell.bar = row.disk.bytes < 0 ? unknownNumber : 1.0 * row.disk.bytes / row.mostBytes;
        return cell;
    };
    const ColumnCatalog<Row> catalog{
        {Field::Id,
         {{}, 5, [](const Row& row) { return Cell{row.key()}; }, [](const Row& row) { return row.broker.id; }}},
        {Field::Address,
         {{},
          -16,
          [](const Row& row) {
              if (row.silent) {
                  return Cell{"▲ no answer: " + row.broker.address(), Tone::Warning,
                              "The cluster lists this broker as live, but none of its partitions can be read."};
              }
              if (row.live) {
                  return Cell{row.broker.address(), Tone::Normal, row.broker.address()};
              }
              const QString address = row.broker.host.isEmpty() ? "" : ": " + row.broker.address();
              return row.replicas + row.leaders > 0
                         ? Cell{"✖ down" + address, Tone::Bad,
                                "This broker holds replicas, but the cluster does not list it as live."}
                         : Cell{"down" + address, Tone::Muted, "This broker holds no replicas."};
          }}},
        {Field::Rack, textColumn<Row>({}, 10, [](const Row& row) { return row.broker.rack; })},
        {Field::Leaders, countColumn<Row>({}, 10, &Row::leaders)},
        {Field::Replicas, countColumn<Row>({}, 9, &Row::replicas)},
        {Field::Rate,
         {{},
          11,
          [](const Row& row) {
              return Cell{.text = row.leaders > 0 ? format::totalRate(row.led) : format::rate(0),
                          .bar = row.led.sum / row.clusterRate};
          },
          [](const Row& row) { return row.led.total(); }}},
        {Field::ByteRate,
         {{},
          13,
          [](const Row& row) {
              return Cell{row.leaders > 0 ? format::totalByteRate(row.ledBytes) : format::byteRate(0)};
          },
          [](const Row& row) { return row.ledBytes.total(); },
          "The write rate of the partitions that the broker leads. " + dialect.text(Phrase::ByteRateSource)}},
        {Field::Storage, {{}, 13, storedCell, [](const Row& row) { return row.disk.bytes; }}},
        {Field::FreeSpace,
         {{},
          18,
          [](const Row& row) { return freeSpaceCell(row.disk.freeBytes, row.disk.totalBytes, row.disk.fullness); },
          [](const Row& row) { return row.disk.freeBytes; }}},
        {Field::TimeUntilFull,
         {{},
          15,
          [](const Row& row) { return timeUntilFullCell(row.disk.secondsUntilFull, row.disk.growthSeconds); },
          [](const Row& row) { return row.disk.secondsUntilFull; },
          timeUntilFullTip}},
    };
    return chosenColumns(dialect.columns(TableKind::Brokers), catalog);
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

std::vector<Column<HotPartitionRow>> hotPartitionColumns(const Dialect& dialect)
{
    using Row = HotPartitionRow;
    const auto shareCell = [](const Row& row) {
        const bool hot = row.topicLoad.hot(row.rate);
        return Cell{(hot ? "● " : "") + format::percent(row.topicLoad.share(row.rate)),
                    hot ? Tone::Warning : Tone::Normal,
                    hot ? "Hot: at least twice the topic's mean rate, or 90% of a topic with two partitions." : ""};
    };
    const ColumnCatalog<Row> catalog{
        {Field::Topic, {{}, -10, [](const Row& row) { return Cell{shortName(row.topic), Tone::Normal, row.topic}; }}},
        {Field::Partition, partitionColumn<Row>(&Row::partition)},
        {Field::Leader, countColumn<Row>({}, 8, [](const Row& row) { return row.leader.value_or(-1); })},
        {Field::Rate,
         {{},
          11,
          [](const Row& row) { return Cell{.text = format::rate(row.rate), .bar = row.rate / row.highestRate}; },
          [](const Row& row) { return row.rate; }}},
        {Field::Share, {{}, 10, shareCell, [](const Row& row) { return row.topicLoad.share(row.rate); }}},
    };
    return chosenColumns(dialect.columns(TableKind::HotPartitions), catalog);
}

} // namespace topicscope
