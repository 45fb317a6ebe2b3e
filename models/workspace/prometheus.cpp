#include "models/workspace/prometheus.h"

#include "models/rates/cluster_summary.h"

namespace topicscope {
namespace {

using Labels = std::vector<std::pair<const char*, QString>>;

/// One metric and its samples.
class Gauge {
public:
    Gauge(const char* name, const char* help, QString cluster)
        : m_name("topicscope_" + QByteArray(name)), m_help(help), m_cluster(std::move(cluster))
    {
    }

    /// Leaves out an unknown value, which is NaN or negative.
    void add(Labels labels, double value)
    {
        if (!(value >= 0)) {
            return;
        }
        labels.emplace(labels.begin(), "cluster", m_cluster);
        QByteArrayList pairs;
        for (auto& [name, text] : labels) {
            if (!text.isEmpty()) {
                pairs.append(name +
                             ("=\"" + text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").toUtf8()) +
                             '"');
            }
        }
        m_samples +=
            m_name + '{' + pairs.join(',') + "} " + QByteArray::number(std::round(value * 1000) / 1000, 'g', 16) + '\n';
    }

    [[nodiscard]] QByteArray text() const
    {
        return m_samples.isEmpty() ? QByteArray()
                                   : "# HELP " + m_name + ' ' + m_help + "\n# TYPE " + m_name + " gauge\n" + m_samples;
    }

private:
    QByteArray m_name;
    QByteArray m_help;
    QString m_cluster;
    QByteArray m_samples;
};

QString numberLabel(std::optional<int> number)
{
    return number ? QString::number(*number) : QString();
}

QByteArray problemMetrics(Workspace& workspace)
{
    const QString& cluster = workspace.profile().name;
    Gauge up("up", "1 while the cluster answers.", cluster);
    Gauge written("written_timestamp_seconds", "When this file was written.", cluster);
    Gauge counts("problems", "Open problems of each kind that are not muted.", cluster);
    Gauge open("problem_open", "1 for each open problem.", cluster);
    up.add({}, workspace.outage() ? 0 : 1);
    written.add({}, Clock::epochMs() / 1000.0);
    QMap<QString, int> byKind;
    for (const Problem& problem : workspace.problems().problems()) {
        byKind[problem.kindId()] += problem.muted ? 0 : 1;
        open.add({{"kind", problem.kindId()},
                  {"severity", problem.severityId()},
                  {"group", problem.group},
                  {"topic", problem.topic},
                  {"partition", numberLabel(problem.partition)},
                  {"broker", numberLabel(problem.broker)},
                  {"muted", problem.muted ? "true" : "false"},
                  {"id", problem.key()}},
                 1);
    }
    for (const QString& kind : problemKindIds) {
        counts.add({{"kind", kind}}, byKind.value(kind));
    }
    return up.text() + written.text() + counts.text() + open.text();
}

QByteArray partitionMetrics(Workspace& workspace)
{
    const QString& cluster = workspace.profile().name;
    Gauge rate("partition_records_per_second", "Records written to the partition each second.", cluster);
    Gauge size("partition_size_bytes", "The size of the partition's leader replica.", cluster);
    Gauge live("broker_up", "1 while the broker is listed as live.", cluster);
    Gauge stored("broker_size_bytes", "The size of the broker's logs.", cluster);
    Gauge free("broker_disk_free_bytes", "The free space on the broker's disks.", cluster);
    const Storage& storage = *workspace.storage().storage();
    const Frame& rates = workspace.rates().history().current();
    size_t rateHint = 0;
    size_t sizeHint = 0;
    for (const Topic& topic : workspace.metadata().topics) {
        const RateSlice slice{nullptr, rates.topic(topic.name, rateHint)};
        const auto sizes = storage.sizesOf(topic.name, sizeHint);
        for (const Partition& partition : topic.partitions) {
            const Labels labels{{"topic", topic.name}, {"partition", QString::number(partition.id)}};
            rate.add(labels, slice.rate(partition.id));
            size.add(labels, partition.id < std::ssize(sizes) ? sizes[partition.id] : unknownSize);
        }
    }
    for (const BrokerLoad& each : summarise(workspace.metadata(), {}, 1).brokers) {
        const Labels labels{{"broker", QString::number(each.broker.id)}};
        live.add(labels, each.live ? 1 : 0);
        stored.add(labels, storage.diskOf(each.broker.id).bytes);
        free.add(labels, storage.diskOf(each.broker.id).freeBytes);
    }
    return rate.text() + size.text() + live.text() + stored.text() + free.text();
}

QByteArray groupMetrics(Workspace& workspace)
{
    const QString& cluster = workspace.profile().name;
    Gauge members("group_members", "The number of members in the group.", cluster);
    Gauge lag("group_lag", "End offset minus committed offset, summed over the topic's partitions.", cluster);
    Gauge holes("group_lag_unknown_partitions",
                "Partitions whose committed offset is missing, out of range or unreadable.", cluster);
    Gauge age("group_lag_seconds", "The age of the group's oldest unread record in the topic.", cluster);
    for (const auto& [name, group] : workspace.groups().groups()) {
        if (!group.read || group.lag.error) {
            continue;
        }
        members.add({{"group", name}}, static_cast<double>(group.lag.group.members.size()));
        for (const QString& topic : group.lag.topics()) {
            const LagTotal total = group.lag.total(topic);
            lag.add({{"group", name}, {"topic", topic}}, total.unreadIsKnown() ? total.unread() : unknownNumber);
            holes.add({{"group", name}, {"topic", topic}}, total.holes);
            age.add({{"group", name}, {"topic", topic}}, group.progress.lagTime(topic).figure());
        }
    }
    return members.text() + lag.text() + holes.text() + age.text();
}

} // namespace

QByteArray prometheusText(Workspace& workspace)
{
    return problemMetrics(workspace) +
           (workspace.outage() ? QByteArray() : partitionMetrics(workspace) + groupMetrics(workspace));
}

} // namespace topicscope
