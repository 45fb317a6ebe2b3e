#include "models/groups/data_loss.h"

#include "models/base/format.h"

#include <unordered_map>

namespace topicscope {
namespace {

using ConfigValues = QMap<QString, QString>;

/// Compaction is previewed by reading the keys of at most this many of the oldest records.
constexpr std::int64_t mostKeysRead = 500'000;
constexpr auto longestPreviewRead = std::chrono::seconds(5);

struct PartitionLoss {
    int partition = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
    std::int64_t firstKept = 0;
    /// The offsets that compaction drops.
    std::vector<std::int64_t> compacted;

    [[nodiscard]] std::int64_t lostFrom(std::int64_t offset) const
    {
        return std::max<std::int64_t>(firstKept - std::max(offset, start), 0) +
               std::ranges::count_if(compacted, [&](std::int64_t each) { return each >= std::max(offset, firstKept); });
    }
};

class LossSurvey {
public:
    LossSurvey(Cluster& cluster, const Topic& topic, const std::stop_token& stop)
        : m_cluster(cluster), m_topic(topic), m_stop(stop)
    {
        const auto starts = readOffsets(cluster, topic, LogEnd::Start, stop);
        const auto ends = readOffsets(cluster, topic, LogEnd::End, stop);
        for (int partition = 0; partition < topic.partitionCount(); ++partition) {
            if (starts[partition] == unknownOffset || ends[partition] == unknownOffset) {
                m_silent.push_back(partition);
            } else {
                m_partitions.push_back({partition, starts[partition], ends[partition], starts[partition]});
            }
        }
    }

    void cutAt(const std::map<int, std::int64_t>& firstKept)
    {
        std::erase_if(m_silent, [&](int partition) { return !firstKept.contains(partition); });
        for (PartitionLoss& each : m_partitions) {
            if (const auto cut = firstKept.find(each.partition); cut != firstKept.end()) {
                keepFrom(each, cut->second);
            }
        }
    }

    void cutByAge(std::int64_t retentionMs)
    {
        const auto found =
            readOffsets(m_cluster, m_topic, AtTime{std::max<std::int64_t>(Clock::epochMs() - retentionMs, 0)}, m_stop);
        for (PartitionLoss& each : m_partitions) {
            if (found[each.partition] == unknownOffset) {
                m_silent.push_back(each.partition);
            }
            keepFrom(each, found[each.partition]);
        }
        m_loss.notes.append("Records are deleted a whole segment at a time, so some may stay a while longer.");
    }

    /// The brokers' log directories hold only a part of a `tiered` topic.
    void cutBySize(std::int64_t retentionBytes, bool tiered)
    {
        constexpr std::int64_t sampled = 2000;
        std::vector<double> bytes(m_partitions.size());
        std::vector<std::int64_t> records(m_partitions.size());
        const bool read = readEach(
            [](const PartitionLoss& each) { return std::pair(std::max(each.start, each.end - sampled), each.end); },
            [&](size_t index, const RecordView& record) {
                bytes[index] +=
                    record.batch ? 1.0 * record.batch->storedBytes / record.batch->recordCount : record.size();
                ++records[index];
            });
        const std::map<int, std::int64_t> sizes = tiered ? std::map<int, std::int64_t>() : readSizes();
        bool olderMayGo = false;
        for (size_t index = 0; index < m_partitions.size(); ++index) {
            PartitionLoss& each = m_partitions[index];
            const auto size = sizes.find(each.partition);
            const bool measured = size != sizes.end();
            if (measured && size->second <= retentionBytes) {
                continue;
            }
            const std::int64_t older = each.end - each.start - records[index];
            if (measured && bytes[index] <= retentionBytes && older > 0) {
                // The sample stays whole, and the older records share the rest of the log.
                const double lostShare = (size->second - retentionBytes) / (size->second - bytes[index]);
                keepFrom(each, each.start + static_cast<std::int64_t>(std::ceil(lostShare * older)));
                olderMayGo = true;
            } else if (bytes[index] > 0) {
                const double kept = std::min(1.0 * retentionBytes * records[index] / bytes[index], 1.0 * each.end);
                keepFrom(each, each.end - static_cast<std::int64_t>(kept));
                olderMayGo |= each.firstKept == each.start && (!read || older > 0);
            } else if (each.start < each.end) {
                m_silent.push_back(each.partition);
            }
        }
        if (olderMayGo) {
            m_loss.unknowns.append("Only the newest records were measured. If older records differ in size, the number "
                                   "deleted will differ too.");
        }
        m_loss.exact = false;
        m_loss.notes.append("The count is estimated from the size of each partition and of its newest records. Only "
                            "whole segments are deleted.");
    }

    void compact()
    {
        const std::int64_t share = mostKeysRead / std::max<std::int64_t>(std::ssize(m_partitions), 1) + 1;
        using LastOffsets = std::unordered_map<size_t, std::int64_t>;
        std::vector<LastOffsets> lastOffsets(m_partitions.size());
        bool whole = std::ranges::all_of(m_partitions,
                                         [&](const PartitionLoss& each) { return each.end - each.start <= share; });
        whole &= readEach(
            [&](const PartitionLoss& each) { return std::pair(each.start, std::min(each.end, each.start + share)); },
            [&](size_t index, const RecordView& record) {
                std::vector<std::int64_t>& compacted = m_partitions[index].compacted;
                const size_t key = std::hash<std::string_view>()(record.key.value_or(""));
                if (const auto earlier = record.key ? lastOffsets[index].extract(key) : LastOffsets::node_type()) {
                    compacted.push_back(earlier.mapped());
                }
                if (record.key && record.value) {
                    lastOffsets[index].emplace(key, record.offset);
                } else {
                    compacted.push_back(record.offset);
                }
            });
        m_loss.notes.append("Compaction keeps only the latest record for each key, and deletes records without a key. "
                            "Tombstones are deleted after delete.retention.ms.");
        m_loss.exact &= whole;
        if (!whole) {
            m_loss.unknowns.append("Only the oldest records' keys were read, so more records may be deleted.");
        }
    }

    DataLoss finish(CommitCensus& census)
    {
        for (const PartitionLoss& each : m_partitions) {
            m_loss.records += each.lostFrom(each.start);
            m_loss.allRecords += each.end - each.start;
        }
        std::ranges::sort(m_silent);
        m_silent.erase(std::ranges::unique(m_silent).begin(), m_silent.end());
        if (!m_silent.empty()) {
            m_loss.unknowns.append(QString(m_silent.size() == 1
                                               ? "Partition %1 could not be read, and is not counted."
                                               : "Partitions %1 could not be read, and are not counted.")
                                       .arg(format::ranges(m_silent)));
        }
        if (m_loss.records > 0 && m_cluster.groups()) {
            findUnread(census);
        }
        return m_loss;
    }

private:
    static void keepFrom(PartitionLoss& each, std::int64_t offset)
    {
        each.firstKept = std::max(each.firstKept, std::min(offset, each.end));
    }

    /// By partition, the largest copy on disk. Empty if the brokers do not tell.
    [[nodiscard]] std::map<int, std::int64_t> readSizes() const
    {
        auto part = m_cluster.metadata(Cluster::Detail::None, m_stop);
        std::map<int, std::int64_t> sizes;
        if (!part || !m_cluster.logInspector()) {
            return sizes;
        }
        part->topics = {m_topic};
        for (const auto& [broker, dirs] : m_cluster.logInspector()->readLogDirs(*part, false, m_stop)) {
            for (const LogDir& dir : dirs.value_or(std::vector<LogDir>())) {
                const auto topic = std::ranges::find(dir.topics, m_topic.name, &LogDir::Topic::name);
                for (const LogDir::Replica& replica :
                     topic == dir.topics.end() ? std::vector<LogDir::Replica>() : topic->replicas) {
                    // A copy that is out of sync may be far smaller than the others.
                    if (replica.partition < m_topic.partitionCount() && replica.partition >= 0 &&
                        contains(m_topic.partitions[replica.partition].isr, broker)) {
                        sizes[replica.partition] = std::max(sizes[replica.partition], replica.bytes);
                    }
                }
            }
        }
        return sizes;
    }

    /// Reads the range that `rangeOf` gives for each partition. Returns whether all of them were read in time.
    bool readEach(const std::function<std::pair<std::int64_t, std::int64_t>(const PartitionLoss&)>& rangeOf,
                  const std::function<void(size_t index, const RecordView&)>& visit)
    {
        std::vector<OffsetRange> ranges;
        std::map<int, size_t> indexes;
        for (const PartitionLoss& each : m_partitions) {
            const auto [from, to] = rangeOf(each);
            indexes[each.partition] = ranges.size();
            ranges.push_back({m_topic.name, each.partition, from, to});
        }
        const auto deadline = Clock::now() + longestPreviewRead;
        bool inTime = true;
        const auto read =
            m_cluster.reader(Isolation::Uncommitted).and_then([&](const std::unique_ptr<RecordReader>& reader) {
                return reader->readAll(
                    ranges,
                    [&](const RecordView& record) {
                        visit(indexes[record.partition], record);
                        return inTime = Clock::now() < deadline;
                    },
                    m_stop);
            });
        return read && inTime;
    }

    void findUnread(CommitCensus& census)
    {
        for (const auto& [group, own] : census.commitsOn(m_cluster, m_topic.name, m_stop)) {
            for (const PartitionLoss& each : m_partitions) {
                // Where a group of this topic has no commit, it has read nothing.
                const auto commit = own.find({m_topic.name, each.partition});
                if (const std::int64_t unread = each.lostFrom(commit == own.end() ? 0 : commit->second.value_or(0));
                    unread > 0) {
                    m_loss.unread[group] += unread;
                }
            }
        }
        if (census.gap()) {
            m_loss.unknowns.append("Some groups could not be read, and may be behind too.");
        }
    }

    Cluster& m_cluster;
    const Topic& m_topic;
    const std::stop_token& m_stop;
    std::vector<PartitionLoss> m_partitions;
    std::vector<int> m_silent;
    DataLoss m_loss;
};

ConfigValues valuesOf(const Configs& configs)
{
    ConfigValues values;
    for (const ConfigEntry& entry : configs) {
        if (entry.value) {
            values[entry.name] = *entry.value;
        }
    }
    return values;
}

/// The value that the topic would get from its brokers.
Result<QString> inheritedValue(Cluster& cluster, const Topic& topic, const QString& key, const std::stop_token& stop)
{
    BrokerConfigReader* reader = cluster.brokerConfigReader();
    const auto led =
        std::ranges::find_if(topic.partitions, [](const Partition& each) { return each.leader.has_value(); });
    if (!reader || led == topic.partitions.end()) {
        return unsupported("read the brokers' default");
    }
    return reader->readBrokerConfigs(*led->leader, stop)
        .map(valuesOf)
        .and_then([&](const ConfigValues& broker) -> Result<QString> {
            if (broker.contains("log." + key)) {
                return broker["log." + key];
            }
            for (const auto& [name, ms] :
                 {std::pair{"log.retention.minutes", 60'000LL}, {"log.retention.hours", 3'600'000LL}}) {
                if (key == "retention.ms" && broker.contains(name)) {
                    return QString::number(std::max(broker[name].toLongLong() * ms, -1LL));
                }
            }
            return fail(ErrorKind::NotFound, "The broker does not report its default value.");
        });
}

} // namespace

QString DataLoss::summary() const
{
    if (records == 0) {
        return unknowns.isEmpty() ? "None of the records stored now would be deleted."
                                  : "An unknown number of records may be deleted.";
    }
    return QString("%1%2 of %3 would be deleted, which cannot be undone.")
        .arg(exact ? "" : "About ", format::count(records), format::counted(allRecords, "record"));
}

QStringList DataLoss::details() const
{
    constexpr qsizetype mostNamed = 6;
    QStringList groups = unread.keys();
    std::ranges::stable_sort(groups, std::greater(), [this](const QString& group) { return unread[group]; });
    QStringList lines;
    for (const QString& group : groups.mid(0, mostNamed)) {
        lines.append(QString("The group %1 has not read %2 of them.").arg(group, format::count(unread[group])));
    }
    if (groups.size() > mostNamed) {
        lines.append(QString("And %1 more.").arg(format::counted(groups.size() - mostNamed, "group")));
    }
    if (records > 0 && groups.isEmpty() && unknowns.isEmpty()) {
        lines.append("Every group that commits on this topic has already read these records.");
    }
    return lines + unknowns + (records > 0 ? notes : QStringList());
}

QString DataLoss::brief() const
{
    QStringList sentences;
    if (records > 0) {
        sentences.append(QString("Deletes %1%2.").arg(exact ? "" : "about ", format::counted(records, "record")));
    }
    if (!unread.isEmpty()) {
        sentences.append(
            QString("Not yet read by %1.")
                .arg(unread.size() > 3 ? format::counted(unread.size(), "group") : unread.keys().join(", ")));
    }
    return (sentences + unknowns).join(' ');
}

bool decidesDeletion(const QString& key)
{
    return key == "retention.ms" || key == "retention.bytes" || key == "cleanup.policy";
}

Result<DataLoss> lossByConfig(Cluster& cluster, const Topic& topic, const QString& key,
                              const std::optional<QString>& value, const std::stop_token& stop)
{
    CommitCensus census;
    return readTopicConfigs(cluster, topic.name, stop).and_then([&](const Configs& configs) {
        return lossByConfigs(cluster, topic, configs, {{key, value}}, census, stop);
    });
}

Result<DataLoss> lossByConfigs(Cluster& cluster, const Topic& topic, const Configs& configs,
                               const ConfigChanges& changes, CommitCensus& census, const std::stop_token& stop)
{
    const ConfigValues before = valuesOf(configs);
    ConfigValues after = before;
    for (const auto& [key, value] : changes) {
        if (!decidesDeletion(key)) {
            continue;
        }
        const auto wanted = value ? *value : inheritedValue(cluster, topic, key, stop);
        if (!wanted) {
            return Failure(wanted.error());
        }
        after[key] = *wanted;
    }
    // The limit that is in force, where a lower number deletes more.
    const auto limitIn = [](const ConfigValues& configs, const QString& name) {
        const std::int64_t limit = configs.value(name, "-1").toLongLong();
        return limit >= 0 && configs.value("cleanup.policy", "delete").contains("delete") ? limit : INT64_MAX;
    };
    const bool byAge = limitIn(after, "retention.ms") < limitIn(before, "retention.ms");
    const bool bySize = limitIn(after, "retention.bytes") < limitIn(before, "retention.bytes");
    const bool byKey =
        after.value("cleanup.policy").contains("compact") && !before.value("cleanup.policy").contains("compact");
    if (!byAge && !bySize && !byKey) {
        return DataLoss();
    }
    LossSurvey survey(cluster, topic, stop);
    if (byAge) {
        survey.cutByAge(limitIn(after, "retention.ms"));
    }
    if (bySize) {
        survey.cutBySize(limitIn(after, "retention.bytes"), after.value("remote.storage.enable") == "true");
    }
    if (byKey) {
        survey.compact();
    }
    return survey.finish(census);
}

DataLoss lossBelow(Cluster& cluster, const Topic& topic, const std::map<int, std::int64_t>& firstKept,
                   const std::stop_token& stop, CommitCensus* sharedCensus)
{
    LossSurvey survey(cluster, topic, stop);
    survey.cutAt(firstKept);
    CommitCensus ownCensus;
    return survey.finish(sharedCensus ? *sharedCensus : ownCensus);
}

} // namespace topicscope
