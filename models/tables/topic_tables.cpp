#include "models/tables/topic_tables.h"

namespace topicscope {
namespace {

constexpr qint64 sparklineMs = 60'000;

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

} // namespace

QString rateTip(const Capabilities& capabilities)
{
    return QString("%1. It is the mean of up to %2 samples.")
        .arg(capabilities.terms.rateSource)
        .arg(RateHistory::smoothedSamples);
}

Tone toneOf(Health health)
{
    return health == Health::Healthy ? Tone::Muted : health >= Health::BelowMinIsr ? Tone::Bad : Tone::Warning;
}

QString markOf(Health health)
{
    return health == Health::Healthy ? "" : health >= Health::BelowMinIsr ? "✖ " : "▲ ";
}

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

std::function<bool(const TopicRow&)> topicFilter(bool withInternal, const QString& inNamespace)
{
    return [withInternal, inNamespace](const TopicRow& row) {
        return (withInternal || !row.internal) && (inNamespace.isEmpty() || namespaceOf(row.name) == inNamespace);
    };
}

} // namespace topicscope
