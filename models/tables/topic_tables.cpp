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
                        // A total that omits unknown partitions would look like a drop in traffic.
                        const Load load = Load::of(slice.rates);
                        totals.append(load.unknown > 0 ? unknownRate : static_cast<float>(load.total()));
                    }
                    return totals;
                }};
}

} // namespace

QString rateTip(const Dialect& dialect)
{
    return QString("%1. It is the mean of up to %2 samples.")
        .arg(dialect.text(Phrase::RateSource))
        .arg(RateHistory::smoothedSamples);
}

Tone toneOf(Health health)
{
    if (health == Health::Healthy) {
        return Tone::Muted;
    }
    return health >= Health::BelowMinIsr ? Tone::Bad : Tone::Warning;
}

QString markOf(Health health)
{
    if (health == Health::Healthy) {
        return {};
    }
    return health >= Health::BelowMinIsr ? "✖ " : "▲ ";
}

std::vector<TopicRow> topicRows(const Metadata& metadata, const RatePoller& rates)
{
    const Sample& sample = rates.lastSample();
    std::vector<TopicRow> rows;
    rows.reserve(metadata.topics.size());
    size_t hint = 0;
    for (const Topic& topic : metadata.topics) {
        TopicRow row{.name = topic.name,
                     .internal = topic.internal,
                     .partitions = topic.partitionCount(),
                     .replicationFactor = topic.replicationFactor(),
                     .error = topic.error ? topic.error->text() : QString(),
                     .load = Load::of(rates.history().current().topic(topic.name, hint)),
                     .storedBytes = sumOf(sample.countersOf(topic.name), &Counters::storedBytes),
                     .backlog = sumOf(sample.countersOf(topic.name), &Counters::backlog),
                     .age = rates.ageOf(topic.name)};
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

std::vector<Column<TopicRow>> topicColumns(const RateHistory& history, const Dialect& dialect)
{
    using Row = TopicRow;
    const auto nameCell = [](const Row& row) {
        return Cell{shortName(row.name), row.internal ? Tone::Muted : Tone::Normal,
                    (row.name + '\n' + row.error).trimmed()};
    };
    const auto skewCell = [](const Row& row) {
        const bool hot = row.load.hot(row.load.most);
        return Cell{(hot ? "● " : "") + format::skew(row.load.skew()), hot ? Tone::Warning : Tone::Normal};
    };
    const ColumnCatalog<Row> catalog{
        {Field::Topic, {{}, -20, nameCell}},
        {Field::Partitions, countColumn<Row>({}, 11, &Row::partitions)},
        {Field::ReplicationFactor, countColumn<Row>({}, 12, &Row::replicationFactor)},
        {Field::Health,
         {.width = 22,
          .cell = healthCell,
          .number = [](const Row& row) { return static_cast<int>(row.health) * 1e6 + row.affected; },
          .align = Qt::AlignLeft}},
        {Field::Storage, bytesColumn<Row>({}, &Row::storedBytes, storageTip)},
        {Field::Backlog, countColumn<Row>({}, 11, &Row::backlog, backlogTip)},
        {Field::Rate,
         {{},
          15,
          [](const Row& row) { return withAge({format::totalRate(row.load)}, row.age); },
          [](const Row& row) { return row.load.total(); },
          rateTip(dialect)}},
        {Field::Trend, trendColumn(history, 20)},
        {Field::Skew,
         {{},
          9,
          skewCell,
          [](const Row& row) { return row.load.skew(); },
          "The busiest partition's rate against the mean. 1× is even."}},
    };
    return chosenColumns(dialect.columns(TableKind::Topics), catalog);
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
