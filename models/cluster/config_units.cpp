#include "models/cluster/config_units.h"

#include <QMap>
#include <QRegularExpression>

#include <span>

namespace topicscope {
namespace {

struct Unit {
    /// The first is shown. All are taken, in any letter case.
    QStringList names;
    qint64 size = 1;
};

/// From the largest that is shown to the smallest. Those after the smallest are only taken.
std::span<const Unit> unitsOf(const QString& key)
{
    static const std::vector<Unit> durations{{{"d", "day", "days"}, 86'400'000},
                                             {{"h", "hr", "hour", "hours"}, 3'600'000},
                                             {{"min", "m", "minute", "minutes"}, 60'000},
                                             {{"s", "sec", "second", "seconds"}, 1000},
                                             {{"ms"}, 1},
                                             {{"w", "week", "weeks"}, 604'800'000}};
    static const std::vector<Unit> sizes{
        {{"TiB", "Ti"}, 1LL << 40}, {{"GiB", "Gi"}, 1 << 30},    {{"MiB", "Mi"}, 1 << 20},
        {{"KiB", "Ki"}, 1 << 10},   {{"B", "byte", "bytes"}, 1}, {{"TB"}, 1'000'000'000'000},
        {{"GB"}, 1'000'000'000},    {{"MB"}, 1'000'000},         {{"kB"}, 1000}};
    if (key.endsWith(".ms")) {
        return durations;
    }
    return key.endsWith(".bytes") || key.endsWith("_byte_rate") ? std::span<const Unit>(sizes)
                                                                : std::span<const Unit>();
}

/// The number that stands for "no limit", for the keys that have one.
std::optional<qint64> unlimitedValueOf(const QString& key)
{
    static const QRegularExpression retention(R"(^(log\.|local\.)?retention\.(ms|bytes)$)");
    if (key.contains(retention)) {
        return -1;
    }
    const bool openEnded = key.endsWith(".max.ms") || key.endsWith("max.compaction.lag.ms") || key == "flush.ms";
    return openEnded ? std::optional<qint64>(INT64_MAX) : std::nullopt;
}

} // namespace

QString configInUnits(const QString& key, const QString& value)
{
    bool isNumber = false;
    const qint64 number = value.toLongLong(&isNumber);
    if (!isNumber || unitsOf(key).empty()) {
        return {};
    }
    if (number == unlimitedValueOf(key) || number == INT64_MAX) {
        return "no limit";
    }
    for (const Unit& unit : number < 0 ? std::span<const Unit>() : unitsOf(key)) {
        // Halves and quarters read well.
        if ((number >= unit.size && number % unit.size * 4 % unit.size == 0) || unit.size == 1) {
            const QString fraction = std::array{"", ".25", ".5", ".75"}.at(number % unit.size * 4 / unit.size);
            return QString("%1%2 %3").arg(number / unit.size).arg(fraction, unit.names.front());
        }
    }
    return {};
}

Result<QString> parseConfigValue(const QString& key, const QString& typed)
{
    static const QRegularExpression term(R"(\G\s*(\d{1,19})(?:\.(\d{1,9}))?\s*([A-Za-z]+)\s*)");
    const QString text = typed.trimmed();
    if (unitsOf(key).empty() || text.contains(QRegularExpression(R"(\A[+-]?\d+\z)"))) {
        // Kafka's tools take a list in brackets, to set its commas apart from those between configs.
        return text.startsWith('[') && text.endsWith(']') && !text.contains('"') ? text.sliced(1).chopped(1) : text;
    }
    if (const auto unlimited = unlimitedValueOf(key);
        unlimited && QStringList{"no limit", "unlimited", "forever", "infinite"}.contains(text, Qt::CaseInsensitive)) {
        return QString::number(*unlimited);
    }
    constexpr qint64 billion = 1'000'000'000;
    __int128_t billionths = 0;
    qsizetype read = 0;
    for (const auto& match : term.globalMatch(text)) {
        const auto unit = std::ranges::find_if(unitsOf(key), [&](const Unit& each) {
            return each.names.contains(match.captured(3), Qt::CaseInsensitive);
        });
        const __int128_t whole = match.captured(1).toULongLong();
        // A capital M may as well mean months as minutes.
        if (unit == unitsOf(key).end() || match.captured(3) == "M" || whole * unit->size > INT64_MAX) {
            break;
        }
        billionths += (whole * billion + match.captured(2).leftJustified(9, '0').toLongLong()) * unit->size;
        read = match.capturedEnd();
    }
    if (text.isEmpty() || read < text.size() || billionths / billion > INT64_MAX) {
        return fail(ErrorKind::InvalidConfig, QString("'%1' is not a valid value for %2.").arg(text.left(60), key), {},
                    configUnitHint(key));
    }
    return QString::number(static_cast<qint64>((billionths + billion / 2) / billion));
}

QString configUnitHint(const QString& key)
{
    if (unitsOf(key).empty()) {
        return {};
    }
    return QString(key.endsWith(".ms") ? "Write it like 3 d, 1 h 30 min or 45 s%1. A bare number is milliseconds."
                                       : "Write it like 1.5 GiB or 500 MB%1. A bare number is bytes.")
        .arg(unlimitedValueOf(key) ? ", or no limit" : "");
}

QString configPurpose(const QString& key)
{
    static const QMap<QString, QString> purposes{
        {"cleanup.policy", "delete drops old records; compact keeps only each key's latest. Both may be given."},
        {"compression.type", "The codec in which batches are stored. producer keeps what the producer sent."},
        {"connection_creation_rate", "How many connections an IP address may open each second, on each broker."},
        {"consumer_byte_rate", "How many bytes may be fetched each second, from each broker."},
        {"controller_mutation_rate", "How many partitions may be created or deleted each second."},
        {"delete.retention.ms", "How long compaction keeps a tombstone, so that slow readers still see it."},
        {"file.delete.delay.ms", "How long a deleted segment's file stays on the disk."},
        {"flush.messages", "How many records may be written before the log is flushed to disk."},
        {"flush.ms", "How long a record may wait before the log is flushed to disk."},
        {"index.interval.bytes", "How much of the log lies between two entries of the offset index."},
        {"local.retention.bytes",
         "With tiered storage: how much stays on the brokers. -2 means the same as retention.bytes."},
        {"local.retention.ms",
         "With tiered storage: how long records stay on the brokers. -2 means the same as retention.ms."},
        {"max.compaction.lag.ms", "The longest that a record may wait before it can be compacted."},
        {"max.message.bytes", "The largest batch that the brokers accept, after compression."},
        {"message.timestamp.after.max.ms", "How far in the future a record's timestamp may lie."},
        {"message.timestamp.before.max.ms", "How far in the past a record's timestamp may lie."},
        {"message.timestamp.type", "CreateTime keeps the producer's timestamp; LogAppendTime uses the broker's clock."},
        {"min.cleanable.dirty.ratio", "The share of the log that must be uncompacted before compaction runs."},
        {"min.compaction.lag.ms", "How long a record is safe from compaction."},
        {"min.insync.replicas", "How many replicas must be in sync for a write with acks=all to succeed."},
        {"producer_byte_rate", "How many bytes may be produced each second, to each broker."},
        {"request_percentage", "The share of one request thread's time that may be used on each broker, in percent."},
        {"remote.storage.enable", "Whether closed segments are copied to tiered storage."},
        {"retention.bytes", "The size of each partition beyond which its oldest segments are deleted."},
        {"retention.ms", "The age beyond which records are deleted, a whole segment at a time."},
        {"segment.bytes", "The size at which a segment is closed. Only closed segments are compacted."},
        {"segment.index.bytes", "The size of a segment's index. A full index closes the segment."},
        {"segment.jitter.ms", "A random time taken off segment.ms, so that segments do not all close at once."},
        {"segment.ms", "The age at which a segment is closed, even if it is not full."},
        {"unclean.leader.election.enable", "Whether a replica that is out of sync may lead, which loses records."}};
    return purposes.value(key);
}

} // namespace topicscope
