#include "models/kafka/metadata_reader.h"

#include "models/kafka/errors.h"
#include "models/kafka/metadata_call.h"
#include "models/kafka/topic_admin.h"

#include <QtEndian>

#include <algorithm>

namespace topicscope::kafka {

using namespace std::chrono_literals;

namespace {

constexpr int firstTimeoutMs = 4'000;
constexpr int longestTimeoutMs = 32'000;
// librdkafka searches the list of names once for each topic in the reply.
constexpr qsizetype idsPerRequest = 500;
constexpr qsizetype configsPerRead = 200;

bool isInternal(const QString& name)
{
    return name == u"__consumer_offsets" || name == u"__transaction_state" || name == u"__share_group_state";
}

Topic toTopic(const rd_kafka_metadata_topic_t& source)
{
    Topic topic{.name = source.topic};
    topic.internal = isInternal(topic.name);
    if (source.err) {
        topic.error = explain(source.err);
    }
    topic.partitions.reserve(source.partition_cnt);
    for (const auto& partition : std::span(source.partitions, source.partition_cnt)) {
        topic.partitions.push_back({.id = partition.id,
                                    .leader = partition.leader >= 0 ? std::optional(partition.leader) : std::nullopt,
                                    .replicas = {partition.replicas, partition.replicas + partition.replica_cnt},
                                    .isr = {partition.isrs, partition.isrs + partition.isr_cnt}});
    }
    std::ranges::sort(topic.partitions, {}, &Partition::id);
    return topic;
}

/// Formats a topic id as Kafka's tools do; librdkafka uses the other Base64 alphabet. Empty for brokers before 2.8,
/// which have no ids.
QString idText(const rd_kafka_Uuid_t* id)
{
    const std::array halves{qToBigEndian(rd_kafka_Uuid_most_significant_bits(id)),
                            qToBigEndian(rd_kafka_Uuid_least_significant_bits(id))};
    if (halves[0] == 0 && halves[1] == 0) {
        return {};
    }
    return QByteArray(reinterpret_cast<const char*>(halves.data()), sizeof halves)
        .toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
}

} // namespace

Result<Metadata> MetadataReader::read(Cluster::Detail detail, const std::stop_token& stop)
{
    auto metadata = readLayout(stop);
    if (!metadata || detail == Cluster::Detail::None) {
        return metadata;
    }
    if (detail == Cluster::Detail::AllIds) {
        readIds(lookup(15s, stop), takeStalest(*metadata, &Details::idRead, 0s, std::ssize(metadata->topics)));
    } else {
        const AdminCall call = lookup(2s, stop);
        readRacks(call, *metadata);
        readIds(call, takeStalest(*metadata, &Details::idRead, 0s, idsPerRequest));
        readMinIsr(call, takeStalest(*metadata, &Details::configRead, 30s, configsPerRead));
    }
    addDetails(*metadata);
    return metadata;
}

AdminCall MetadataReader::lookup(std::chrono::milliseconds timeout, const std::stop_token& stop) const
{
    const int broker = m_answeringBroker;
    return {m_client.get(), timeout, stop, broker >= 0 ? std::optional(broker) : std::nullopt};
}

void MetadataReader::forget(const QString& topic)
{
    const std::scoped_lock lock(m_mutex);
    m_details.remove(topic);
}

Result<Metadata> MetadataReader::readLayout(const std::stop_token& stop)
{
    // A short timeout moves on quickly from a frozen broker. It doubles after expiring, in case the reply is merely
    // large.
    const int timeoutMs = std::max(firstTimeoutMs, m_timeoutMs.load());
    const auto started = Clock::now();
    const auto answer = requestMetadata(m_client, {}, std::chrono::milliseconds(timeoutMs), stop);
    if (!answer) {
        m_timeoutMs =
            answer.error().kind == ErrorKind::TimedOut ? std::min(timeoutMs * 2, longestTimeoutMs) : timeoutMs;
        return Failure(answer.error());
    }
    m_timeoutMs = std::min(static_cast<int>(toSeconds(Clock::now() - started) * 3000), longestTimeoutMs);
    const MetadataReply& reply = *answer;

    Metadata metadata;
    for (const auto& broker : std::span(reply->brokers, reply->broker_cnt)) {
        metadata.brokers.push_back({.id = broker.id, .host = broker.host, .port = broker.port});
    }
    metadata.topics.reserve(reply->topic_cnt);
    for (const auto& topic : std::span(reply->topics, reply->topic_cnt)) {
        metadata.topics.push_back(toTopic(topic));
    }
    std::ranges::sort(metadata.brokers, {}, &Broker::id);
    std::ranges::sort(metadata.topics, {}, &Topic::name);
    // A bootstrap connection has no broker id.
    const bool identified = reply->orig_broker_id >= 0 || metadata.brokers.empty();
    m_answeringBroker = identified ? reply->orig_broker_id : metadata.brokers.front().id;
    return metadata;
}

void MetadataReader::readRacks(const AdminCall& call, const Metadata& metadata)
{
    {
        const std::scoped_lock lock(m_mutex);
        if (std::ranges::all_of(metadata.brokers, [this](const Broker& each) { return m_racks.contains(each.id); })) {
            return;
        }
    }
    const auto event =
        call([this](auto* options, auto* queue) { rd_kafka_DescribeCluster(m_client.get(), options, queue); });
    if (!event) {
        return;
    }
    const std::scoped_lock lock(m_mutex);
    m_clusterId = rd_kafka_DescribeCluster_result_cluster_id(event->get());
    for (const auto* node : items(event->get(), rd_kafka_DescribeCluster_result_nodes)) {
        m_racks.insert(rd_kafka_Node_id(node), rd_kafka_Node_rack(node));
    }
}

void MetadataReader::readIds(const AdminCall& call, const QStringList& topics)
{
    for (qsizetype first = 0; first < topics.size(); first += idsPerRequest) {
        QByteArrayList owned;
        std::vector<const char*> names;
        for (const QString& topic : topics.mid(first, idsPerRequest)) {
            names.push_back(owned.emplaceBack(topic.toUtf8()).constData());
        }
        const Owned<rd_kafka_TopicCollection_t, rd_kafka_TopicCollection_destroy> collection(
            rd_kafka_TopicCollection_of_topic_names(names.data(), names.size()));
        const auto event = call([&](auto* options, auto* queue) {
            rd_kafka_DescribeTopics(m_client.get(), collection.get(), options, queue);
        });
        if (!event) {
            return;
        }
        const std::scoped_lock lock(m_mutex);
        for (const auto* topic : items(event->get(), rd_kafka_DescribeTopics_result_topics)) {
            if (rd_kafka_TopicDescription_error(topic)) {
                continue;
            }
            Details& details = m_details[rd_kafka_TopicDescription_name(topic)];
            if (const QString id = idText(rd_kafka_TopicDescription_topic_id(topic)); id != details.id) {
                details = {.id = id, .idRead = details.idRead};
            }
        }
    }
}

void MetadataReader::readMinIsr(const AdminCall& call, const QStringList& topics)
{
    const auto results = describeConfigs(call, topics);
    const std::scoped_lock lock(m_mutex);
    for (qsizetype i = 0; i < topics.size(); ++i) {
        if (!results[i]) {
            continue;
        }
        const auto entry = std::ranges::find(*results[i], "min.insync.replicas", &ConfigEntry::name);
        if (entry != results[i]->end() && entry->value) {
            m_details[topics[i]].minIsr = entry->value->toInt();
        }
    }
}

/// Returns the stalest topics and marks them as read, so that unreadable topics do not starve the others.
QStringList MetadataReader::takeStalest(const Metadata& metadata, Clock::time_point Details::* read,
                                        Clock::duration maxAge, qsizetype most)
{
    const std::scoped_lock lock(m_mutex);
    const auto now = Clock::now();
    std::vector<std::pair<Clock::time_point, QString>> stale;
    for (const Topic& topic : metadata.topics) {
        const auto last = m_details[topic.name].*read;
        if (last == Clock::time_point() || now - last >= maxAge) {
            stale.emplace_back(last, topic.name);
        }
    }
    const auto end = stale.begin() + std::min(most, qsizetype{std::ssize(stale)});
    std::nth_element(stale.begin(), end, stale.end());
    QStringList names;
    for (const auto& [last, name] : std::span(stale.begin(), end)) {
        m_details[name].*read = now;
        names.append(name);
    }
    return names;
}

void MetadataReader::addDetails(Metadata& metadata)
{
    const std::scoped_lock lock(m_mutex);
    m_details.removeIf([&](QHash<QString, Details>::iterator entry) { return !metadata.find(entry.key()); });
    metadata.clusterId = m_clusterId;
    // Forget the racks of absent brokers, which may come back in another rack.
    QHash<int, QString> liveRacks;
    for (Broker& broker : metadata.brokers) {
        if (m_racks.contains(broker.id)) {
            broker.rack = liveRacks[broker.id] = m_racks.value(broker.id);
        }
    }
    m_racks = liveRacks;
    for (Topic& topic : metadata.topics) {
        const Details details = m_details.value(topic.name);
        topic.id = details.id;
        topic.minIsr = details.minIsr;
    }
}

} // namespace topicscope::kafka
