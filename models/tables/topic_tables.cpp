#include "models/tables/topic_tables.h"

#include "models/base/time_text.h"
#include "models/cluster/config_units.h"
#include "models/tables/disk_cells.h"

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

Cell retentionCell(const TopicRow& row)
{
    if (!row.retention || !row.retention->cleanupPolicy.contains("delete")) {
        return {row.retention ? "by key" : format::unknown, Tone::Muted,
                row.retention ? "Compaction keeps each key's last record." : ""};
    }
    const auto& [policy, ms, bytes, tiered] = *row.retention;
    QStringList limits;
    if (ms >= 0) {
        limits.append(configInUnits("retention.ms", QString::number(ms)));
    }
    if (bytes >= 0) {
        limits.append(format::bytes(bytes));
    }
    return {limits.isEmpty() ? "no limit" : limits.join(", "), Tone::Normal,
            QString("retention.ms=%1\nretention.bytes=%2, for each partition").arg(ms).arg(bytes) +
                (tiered ? "\nThese limits include the topic's tiered storage." : "")};
}

Cell lastWriteCell(const TopicRow& row)
{
    if (row.lastWriteMs <= LastWritePoller::never) {
        return {row.lastWriteMs < 0 ? format::unknown : "no records", Tone::Muted};
    }
    const double seconds = (Clock::epochMs() - row.lastWriteMs) / 1000.0;
    const QString exact = timeText(row.lastWriteMs, Qt::LocalTime);
    if (seconds < -60) {
        return {"in the future", Tone::Normal, "The newest record's timestamp is " + exact + '.'};
    }
    const QString rounded = seconds >= 3600 && seconds < 48 * 3600 ? QString("%1 h").arg(std::floor(seconds / 3600))
                                                                   : format::duration(seconds);
    return {seconds < 5 ? "now" : rounded + " ago", Tone::Normal, exact};
}

Column<TopicRow> trendColumn(const RateHistory& history)
{
    return {.width = 20,
            .cell = [](const TopicRow& row) { return Cell{.tip = format::totalRate(row.load) + " msg/s"}; },
            .number = [](const TopicRow& row) { return row.load.total(); },
            .align = Qt::AlignLeft,
            .sparkline = [&history](const TopicRow& row) { return recentRates(history, row.name); }};
}

} // namespace

QString rateTip(const Dialect& dialect)
{
    return QString("%1. The rate is the mean of up to %2 samples.")
        .arg(dialect.text(Phrase::RateSource))
        .arg(RateHistory::smoothedSamples);
}

Tone toneOf(Health health)
{
    if (health == Health::Healthy) {
        return Tone::Muted;
    }
    if (health <= Health::Moving) {
        return Tone::Normal;
    }
    return health >= Health::BelowMinIsr ? Tone::Bad : Tone::Warning;
}

QString markOf(Health health)
{
    if (health == Health::Healthy) {
        return {};
    }
    if (health == Health::Moving) {
        return "→ ";
    }
    if (health == Health::NonPreferredLeader) {
        return "○ ";
    }
    return health >= Health::BelowMinIsr ? "✖ " : "▲ ";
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

QList<float> recentRates(const RateHistory& history, const QString& topic)
{
    QList<float> totals;
    for (const RateSlice& slice : history.series(topic, sparklineMs)) {
        // A total that omits unknown partitions would look like a drop in traffic.
        const Load load = Load::of(slice.rates);
        totals.append(load.unknown > 0 ? unknownRate : static_cast<float>(load.total()));
    }
    return totals;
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

std::vector<TopicRow> detailedTopicRows(Workspace& workspace)
{
    std::vector<TopicRow> rows = topicRows(workspace.metadata(), workspace.rates());
    const Storage& storage = *workspace.storage().storage();
    const Frame& byteRates = *workspace.storage().byteRates();
    size_t sizeHint = 0;
    size_t rateHint = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
        TopicRow& row = rows[i];
        row.storedBytes = sumOfSizes(storage.sizesOf(row.name, sizeHint));
        row.byteLoad = Load::of(byteRates.topic(row.name, rateHint));
        row.sizeEstimated = storage.refusal.has_value();
        row.retention = workspace.metadata().topics[i].retention;
        row.lastWriteMs = workspace.lastWrites().lastWriteMs(row.name);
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
    ColumnCatalog<Row> catalog{
        {Field::Topic, {{}, -20, nameCell}},
        {Field::Partitions, countColumn<Row>({}, 11, &Row::partitions)},
        {Field::ReplicationFactor, countColumn<Row>({}, 12, &Row::replicationFactor)},
        {Field::Health,
         {.width = -10,
          .cell = healthCell,
          .number = [](const Row& row) { return static_cast<int>(row.health) * 1e6 + row.affected; },
          .align = Qt::AlignLeft}},
        {Field::Storage,
         {{},
          11,
          [](const Row& row) { return sizeCell(row.storedBytes, row.sizeEstimated); },
          [](const Row& row) { return row.storedBytes; },
          storageTip}},
        {Field::ByteRate,
         {{},
          12,
          [](const Row& row) { return Cell{format::totalByteRate(row.byteLoad)}; },
          [](const Row& row) { return row.byteLoad.total(); },
          dialect.text(Phrase::ByteRateSource)}},
        {Field::CleanupPolicy,
         textColumn<Row>(
             {}, 9, [](const Row& row) { return row.retention ? row.retention->cleanupPolicy : format::unknown; })},
        {Field::Retention,
         {{},
          11,
          retentionCell,
          [](const Row& row) {
              if (!row.retention) {
                  return unknownNumber;
              }
              const bool limited = row.retention->ms >= 0 && row.retention->cleanupPolicy.contains("delete");
              return limited ? row.retention->ms : std::numeric_limits<double>::max();
          }}},
        {Field::LastWrite,
         {{},
          12,
          lastWriteCell,
          [](const Row& row) { return row.lastWriteMs; },
          "When Topicscope last saw the topic grow, or else the newest record's timestamp."}},
        {Field::Backlog, countColumn<Row>({}, 11, &Row::backlog, backlogTip)},
        {Field::Rate,
         {{},
          15,
          [](const Row& row) { return withAge({format::totalRate(row.load)}, row.age); },
          [](const Row& row) { return row.load.total(); },
          rateTip(dialect)}},
        {Field::Trend, trendColumn(history)},
        {Field::Skew,
         {{},
          9,
          skewCell,
          [](const Row& row) { return row.load.skew(); },
          "The busiest partition's rate, as a multiple of the average. 1× is even."}},
    };
    for (const Field field : {Field::LastWrite, Field::CleanupPolicy, Field::Retention, Field::Trend}) {
        catalog.at(field).secondary = true;
    }
    return chosenColumns(dialect.columns(TableKind::Topics), catalog);
}

std::function<bool(const TopicRow&)> topicFilter(bool withInternal, const QString& inNamespace)
{
    return [withInternal, inNamespace](const TopicRow& row) {
        return (withInternal || !row.internal) && (inNamespace.isEmpty() || namespaceOf(row.name) == inNamespace);
    };
}

} // namespace topicscope
