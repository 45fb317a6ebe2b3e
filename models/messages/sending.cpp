#include "models/messages/sending.h"

#include "models/base/bytes.h"
#include "models/base/format.h"
#include "models/base/time_text.h"
#include "models/cluster/logged_producer.h"
#include "models/messages/scan_request.h"

#include <QDateTime>
#include <QHash>

namespace topicscope {
namespace {

/// The minimum framing bytes that a batch and a record add to the payload.
constexpr int batchOverhead = 68;

size_t sizeOf(const Draft& draft)
{
    return RecordView{.key = draft.key, .value = draft.value, .headers = viewsOf(draft.headers)}.size();
}

} // namespace

Result<Destination> Destination::open(Cluster& cluster, const QString& topic, const std::stop_token& stop)
{
    auto readingConfigs = askAlongside(cluster, [&] { return readTopicConfigs(cluster, topic, stop); });
    return cluster.metadata(Cluster::Detail::None, stop).and_then([&](const Metadata& metadata) -> Result<Destination> {
        const Topic* found = metadata.find(topic);
        if (!found || found->error) {
            return found ? Failure(*found->error) : noSuchTopic(topic);
        }
        if (found->internal) {
            return invalid("Only the cluster itself writes to an internal topic.");
        }
        QHash<QString, QString> configs;
        for (const ConfigEntry& entry : readingConfigs.get().value_or(Configs())) {
            configs[entry.name] = entry.value.value_or(QString());
        }
        const std::int64_t now = QDateTime::currentMSecsSinceEpoch();
        // A span that reaches back before 1970 stands for no limit, as -1 does.
        const auto spanOf = [&](const QString& name) {
            const std::int64_t span = configs.value(name).toLongLong();
            return span > 0 && span < now ? std::optional(span) : std::nullopt;
        };
        const QString cleanup = configs.value("cleanup.policy");
        Destination destination{*found};
        destination.compacted = cleanup.contains("compact");
        destination.stampedByBroker =
            cluster.dialect().producers().senderTime == ProducerTraits::SenderTime::EventTime ||
            configs.value("message.timestamp.type") == "LogAppendTime";
        if (const int bytes = configs.value("max.message.bytes").toInt(); bytes > 0) {
            destination.mostBytes = std::min(bytes, limits::recordBytes);
        }
        if (const auto span = spanOf("message.timestamp.before.max.ms")) {
            destination.earliestTime = now - *span;
        }
        if (const auto span = spanOf("message.timestamp.after.max.ms")) {
            destination.latestTime = now + *span;
        }
        if (const auto span = spanOf("retention.ms");
            span && cleanup.contains("delete") && !destination.stampedByBroker) {
            destination.retainedSince = now - *span;
        }
        return destination;
    });
}

Result<> Destination::check(const Cluster& cluster, const Draft& draft) const
{
    return checkOutgoing(cluster, {draft.key, draft.value, {}, viewsOf(draft.headers), draft.timestamp});
}

Result<> Destination::checkOutgoing(const Cluster& cluster, const OutgoingRecord& record) const
{
    if (const auto size =
            static_cast<qint64>(RecordView{.key = record.key, .value = record.value, .headers = record.headers}.size());
        size + batchOverhead > mostBytes) {
        return invalid(
            QString("The record is too large: it has %1 bytes, and the limit is %2 including batch overhead.")
                .arg(format::count(size), format::count(mostBytes)),
            mostBytes < limits::recordBytes ? "The limit is the topic's max.message.bytes." : "");
    }
    if (compacted && !record.key) {
        return invalid("The record has no key, which a compacted topic needs.");
    }
    if (const std::int64_t time = record.timestamp.value_or(noTimestamp);
        time > 0 && !stampedByBroker && (time < earliestTime || time > latestTime)) {
        return invalid(QString("The timestamp, %1 UTC, is beyond the topic's message.timestamp.%2.max.ms.")
                           .arg(timeText(time, Qt::UTC), time < earliestTime ? "before" : "after"),
                       "Change the timestamp, or send with new timestamps.");
    }
    return cluster.checkSendable(record);
}

Result<> Destination::checkPartition(int partition) const
{
    if (partition < 0 || partition >= topic.partitionCount()) {
        return invalid(QString("'%1' has no partition %2.").arg(topic.name).arg(partition),
                       QString("Its last partition is %1.").arg(topic.partitionCount() - 1));
    }
    return {};
}

Result<std::unique_ptr<Producer>> Destination::producer(const GatedCluster& cluster, std::optional<qint64> records,
                                                        const std::stop_token& stop) const
{
    return openProducer(cluster, topic.name, sendingSettings(mostBytes), {.records = records}, stop);
}

bool send(Producer& producer, const Draft& draft, int partition, const std::stop_token& stop, std::int64_t number)
{
    return producer.send(
        {draft.key, draft.value, partition, viewsOf(draft.headers), draft.timestamp, draft.eventTime, number}, stop);
}

Result<ProducerReport> sendOne(const GatedCluster& cluster, const QString& topic, const Draft& draft, int partition,
                               const std::stop_token& stop)
{
    return Destination::open(*cluster, topic, stop)
        .and_then([&](const Destination& destination) {
            return destination.check(*cluster, draft)
                .and_then([&] { return destination.checkPartition(partition); })
                .and_then([&] { return destination.producer(cluster, 1, stop); });
        })
        .and_then([&](const std::unique_ptr<Producer>& producer) -> Result<ProducerReport> {
            if (!stop.stop_requested() && send(*producer, draft, partition, stop)) {
                producer->finish(stop);
            }
            ProducerReport report = producer->report();
            if (report.delivered == 0) {
                if (report.failures.isEmpty()) {
                    return cancelled();
                }
                const Error& error = report.failures.first().error;
                return Failure(error.leavesDoubt() ? inDoubtUnlessRefused(error) : error);
            }
            return report;
        });
}

Placer::Placer(const Partitioner& partitioner, int partitions, std::uint64_t seed)
    : m_partitioner(partitioner), m_partitions(partitions), m_seed(seed)
{
}

int Placer::place(const Draft& draft)
{
    return place(draft.key, sizeOf(draft));
}

int Placer::place(Key key, size_t bytes)
{
    if (const auto home = m_partitioner.place(key, m_partitions)) {
        return *home;
    }
    const SpreadRule& rule = m_partitioner.spreadFor(key);
    Spreader& spreader = m_spreaders[&rule];
    if (!spreader) {
        spreader = rule.start({.partitions = m_partitions, .seed = m_seed});
    }
    return spreader(static_cast<int>(bytes), 1000 * toSeconds(Clock::now() - m_started));
}

} // namespace topicscope
