#include "models/tables/topic_tables.h"

namespace topicscope {
namespace {

constexpr qint64 sparklineMs = 60'000;

QString rateTip(const Capabilities& capabilities)
{
    return QString("%1. It is the mean of up to %2 samples.")
        .arg(capabilities.terms.rateSource)
        .arg(RateHistory::smoothedSamples);
}

std::int64_t sumOf(std::span<const Counters> partitions, std::int64_t Counters::* figure)
{
    std::int64_t sum = partitions.empty() ? unknownOffset : 0;
    for (const Counters& each : partitions) {
        if (each.*figure < 0) {
            return unknownOffset;
        }
        sum += each.*figure;
    }
    return sum;
}

Tone toneOf(Health health)
{
    return health == Health::Healthy ? Tone::Muted : health >= Health::BelowMinIsr ? Tone::Bad : Tone::Warning;
}

QString markOf(Health health)
{
    return health == Health::Healthy ? "" : health >= Health::BelowMinIsr ? "✖ " : "▲ ";
}

Cell healthCell(const TopicRow& row)
{
    if (!row.error.isEmpty()) {
        return {"✖ cannot be described", Tone::Bad, row.error};
    }
    const QString amount = row.health == Health::Healthy ? "" : format::count(row.affected) + ' ';
    return {markOf(row.health) + amount + healthName(row.health) +
                (row.health == Health::NonPreferredLeader && row.affected > 1 ? "s" : ""),
            toneOf(row.health)};
}

Column<TopicRow> trendColumn(const RateHistory& history, int width)
{
    return {.title = "Last minute",
            .width = width,
            .cell = [](const TopicRow& row) { return Cell{.tip = format::totalRate(row.load) + " msg/s"}; },
            .number = [](const TopicRow& row) { return row.load.total(); },
            .align = Qt::AlignLeft,
            .sparkline =
                [&history](const TopicRow& row) {
                    QList<float> totals;
                    for (const RateSlice& slice : history.series(row.name, sparklineMs)) {
                        // A total with holes would look like a drop.
                        const Load load = Load::of(slice.rates);
                        totals.append(load.unknown > 0 ? unknownRate : static_cast<float>(load.total()));
                    }
                    return totals;
                }};
}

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

std::vector<TopicRow> topicRows(const Metadata& metadata, const Frame& rates, const Sample& sample)
{
    std::vector<TopicRow> rows;
    rows.reserve(metadata.topics.size());
    size_t hint = 0;
    for (const Topic& topic : metadata.topics) {
        TopicRow row{.name = topic.name,
                     .internal = topic.internal,
                     .partitions = topic.partitionCount(),
                     .replicationFactor = topic.replicationFactor(),
                     .error = topic.error ? topic.error->text() : QString(),
                     .load = Load::of(rates.topic(topic.name, hint)),
                     .storedBytes = sumOf(sample.countersOf(topic.name), &Counters::storedBytes),
                     .backlog = sumOf(sample.countersOf(topic.name), &Counters::backlog)};
        for (const Partition& partition : topic.partitions) {
            if (const Health health = topic.health(partition); health >= row.health) {
                row.affected = health > row.health ? 1 : row.affected + 1;
                row.health = health;
            }
        }
        rows.push_back(std::move(row));
    }
    return rows;
}

std::vector<Column<TopicRow>> topicColumns(const RateHistory& history, const Capabilities& capabilities)
{
    using Row = TopicRow;
    std::vector<Column<Row>> columns{
        {"Topic", -20,
         [](const Row& row) {
             return Cell{shortName(row.name), row.internal ? Tone::Muted : Tone::Normal,
                         (row.name + '\n' + row.error).trimmed()};
         }},

        countColumn<Row>("Partitions", 11, &Row::partitions),
        countColumn<Row>("Replication", 12, &Row::replicationFactor, "The replication factor."),
        {"Health", 22, healthCell, [](const Row& row) { return static_cast<int>(row.health) * 1e6 + row.affected; },
         "The state of its worst partitions.", Qt::AlignLeft},
        bytesColumn<Row>("Storage", &Row::storedBytes, storageTip),
        countColumn<Row>("Backlog", 11, &Row::backlog, backlogTip),
        {"msg/s", 11, [](const Row& row) { return Cell{format::totalRate(row.load)}; },
         [](const Row& row) { return row.load.total(); }, rateTip(capabilities)},
        trendColumn(history, 20),
        {"Skew", 9,
         [](const Row& row) {
             const bool hot = row.load.hot(row.load.most);
             return Cell{(hot ? "● " : "") + format::skew(row.load.skew()), hot ? Tone::Warning : Tone::Normal};
         },
         [](const Row& row) { return row.load.skew(); }, "The busiest partition's rate against the mean. 1× is even."},
    };

    dropColumns(columns, capabilities.replicas ? QStringList() : QStringList{"Replication", "Health"});
    dropColumns(columns, capabilities.counters ? QStringList() : QStringList{"Storage", "Backlog"});
    return columns;
}

std::vector<Column<TopicRow>> compactTopicColumns(const RateHistory& history)
{
    return {{"Topic", -8,
             [](const TopicRow& row) {
                 return row.health == Health::Healthy
                            ? Cell{shortName(row.name), Tone::Normal, row.name}
                            : Cell{markOf(row.health) + shortName(row.name), toneOf(row.health), healthCell(row).text};
             }},
            trendColumn(history, 8)};
}

std::function<bool(const TopicRow&)> topicFilter(const QString& text, bool withInternal, const QString& inNamespace)
{
    return [part = text.trimmed(), withInternal, inNamespace](const TopicRow& row) {
        // A short word would otherwise match the prefix that all names share.
        const QString name = part.contains('/') ? row.name : shortName(row.name);
        return (withInternal || !row.internal) && name.contains(part, Qt::CaseInsensitive) &&
               (inNamespace.isEmpty() || namespaceOf(row.name) == inNamespace);
    };
}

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
        {"Partition", 10, [](const Row& row) { return Cell{row.key()}; },
         [](const Row& row) { return row.partition.id; }},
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

std::vector<ConfigRow> configRows(const Configs& configs)
{
    std::vector<ConfigRow> rows;
    for (const ConfigEntry& entry : configs) {
        rows.push_back({entry});
    }
    std::ranges::sort(rows, {},
                      [](const ConfigRow& row) { return std::pair(-static_cast<int>(row.source), row.name); });
    return rows;
}

std::function<bool(const ConfigRow&)> configFilter(const QString& text)
{
    return [part = text.trimmed()](const ConfigRow& row) { return row.name.contains(part, Qt::CaseInsensitive); };
}

std::vector<Column<ConfigRow>> configColumns(const QString& inheritedFrom)
{
    using Row = ConfigRow;
    return {
        {"Key", 40, [](const Row& row) { return Cell{row.name}; }},
        {"Value", -20,
         [](const Row& row) {
             return row.value ? Cell{*row.value, Tone::Normal, *row.value}
                              : Cell{row.sensitive ? "(hidden)" : "(not set)", Tone::Muted};
         }},
        {"Set by",
         16,
         [inheritedFrom](const Row& row) {
             return row.source == ConfigEntry::Source::Topic
                        ? Cell{"this topic", Tone::Good}
                        : Cell{row.source == ConfigEntry::Source::Broker ? inheritedFrom : "default", Tone::Muted};
         },
         [](const Row& row) { return static_cast<int>(row.source); },
         {},
         Qt::AlignLeft},
    };
}

} // namespace topicscope
