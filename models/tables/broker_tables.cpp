#include "models/tables/broker_tables.h"

#include "models/tables/disk_cells.h"
#include "models/tables/topic_tables.h"

namespace topicscope {
namespace {

QString roleOf(const Partition& partition, int broker)
{
    if (partition.replicas.empty()) {
        return "owner";
    }
    if (contains(partition.adding, broker)) {
        return "arriving";
    }
    const QString following = contains(partition.isr, broker) ? "follower" : "out of sync";
    return (partition.leader == broker ? "leader" : following) +
           (contains(partition.removing, broker) ? ", leaving" : "");
}

} // namespace

std::vector<ReplicaRow> replicaRows(const MapSource& source, int broker)
{
    const Storage& storage = *source.storage;
    const BrokerDisk& disk = storage.diskOf(broker);
    std::vector<ReplicaRow> rows;
    for (const Topic& topic : source.metadata->topics) {
        const RateSlice rates{nullptr, source.rates->topic(topic.name)};
        const RateSlice byteRates{nullptr, source.byteRates->topic(topic.name)};
        for (const Partition& partition : topic.partitions) {
            if (!contains(partition.replicas, broker) && partition.leader != broker) {
                continue;
            }
            const TopicPartition place{topic.name, partition.id};
            const StoredCopy* copy = storage.copyAt(storage.positionOf(place), broker);
            rows.push_back({place, roleOf(partition, broker), topic.health(partition), copy ? copy->bytes : unknownSize,
                            storage.refusal.has_value(),
                            copy && disk.bytes > 0 ? 1.0 * copy->bytes / disk.bytes : unknownNumber,
                            rates.rate(partition.id), byteRates.rate(partition.id),
                            copy && !disk.dirs.empty() ? disk.dirs[copy->dir].path : QString(),
                            topic.name + '/' + QString::number(partition.id)});
        }
    }
    std::ranges::stable_sort(rows, std::greater(), &ReplicaRow::size);
    return rows;
}

std::vector<Column<ReplicaRow>> replicaColumns(const Dialect& dialect)
{
    using Row = ReplicaRow;
    const auto storedCell = [](const Row& row) {
        Cell cell = sizeCell(row.size, row.sizeEstimated);
        cell.tip = (cell.tip + '\n' + row.directory).trimmed();
        return cell;
    };
    const auto byteRate = std::ranges::max(dialect.columns(TableKind::Brokers), {},
                                           [](const ColumnChoice& each) { return each.field == Field::ByteRate; });
    return {
        {"Topic", -24, [](const Row& row) { return Cell{shortName(row.place.topic), Tone::Normal, row.place.topic}; }},
        partitionColumn<Row>([](const Row& row) { return row.place.partition; }),
        textColumn<Row>("Role", 15, &Row::role),
        {"Size", 11, storedCell, [](const Row& row) { return row.size; }},
        {"Size share", 10, [](const Row& row) { return Cell{.text = format::percent(row.share), .bar = row.share}; },
         [](const Row& row) { return row.share; }, "The replica's share of the bytes that the broker stores."},
        {"msg/s", 9, [](const Row& row) { return Cell{format::rate(row.rate)}; },
         [](const Row& row) { return row.rate; }, rateTip(dialect)},
        byteRateColumn<Row>(byteRate.title, &Row::byteRate, dialect.text(Phrase::ByteRateSource)),
        {.title = "Health",
         .width = 20,
         .cell = [](const Row& row) { return Cell{markOf(row.health) + healthName(row.health), toneOf(row.health)}; },
         .number = [](const Row& row) { return static_cast<int>(row.health); },
         .align = Qt::AlignLeft},
    };
}

std::vector<DirRow> dirRows(const BrokerDisk& disk)
{
    std::vector<DirRow> rows;
    std::ranges::transform(disk.dirs, std::back_inserter(rows),
                           [&](const DirUsage& dir) { return DirRow{dir, disk.growthSeconds}; });
    return rows;
}

std::vector<Column<DirRow>> dirColumns()
{
    using Row = DirRow;
    return {
        {"Directory", -24,
         [](const Row& row) {
             return row.error ? Cell{"✖ offline: " + row.path, Tone::Bad, row.error->text()}
                              : Cell{row.path, Tone::Normal, row.path};
         }},
        countColumn<Row>("Replicas", 10, [](const Row& row) { return row.error ? -1 : row.replicas; }),
        {"Size", 11, [](const Row& row) { return sizeCell(row.error ? unknownSize : row.bytes, false); },
         [](const Row& row) { return row.bytes; }},
        bytesColumn<Row>("Disk", &Row::totalBytes, "The size of the volume that holds the directory."),
        {"Disk free", 18,
         [](const Row& row) {
             return freeSpaceCell(row.freeBytes, row.totalBytes, 1 - 1.0 * row.freeBytes / row.totalBytes);
         },
         [](const Row& row) { return row.freeBytes; }},
        {"Growth", 13,
         [](const Row& row) { return growthCell(row.error ? unknownNumber : row.growth, row.growthSeconds); },
         [](const Row& row) { return row.growth; }},
        {"Full in", 15, [](const Row& row) { return timeUntilFullCell(row.secondsUntilFull, row.growthSeconds); },
         [](const Row& row) { return row.secondsUntilFull; }, timeUntilFullTip},
    };
}

} // namespace topicscope
