#include "models/kafka/metadata_reader.h"

#include "models/kafka/errors.h"
#include "models/kafka/metadata_call.h"
#include "models/kafka/metadata_layout.h"
#include "models/kafka/replica_mover.h"
#include "models/kafka/topic_admin.h"
#include "models/kafka/wire/broker_messages.h"

#include <algorithm>

namespace topicscope::kafka {

using namespace std::chrono_literals;

namespace {

constexpr int firstTimeoutMs = 4'000;
constexpr int longestTimeoutMs = 32'000;
// librdkafka searches the list of names once for each topic in the reply.
constexpr qsizetype idsPerRequest = 500;
constexpr qsizetype configsPerRead = 200;
constexpr auto configAge = 30s;
constexpr auto configRetry = 5s;

} // namespace

Result<Metadata> MetadataReader::read(Cluster::Detail detail, const std::stop_token& stop)
{
    auto metadata = readLayout(stop);
    if (!metadata || detail == Cluster::Detail::None) {
        return metadata;
    }
    const bool rolling = detail == Cluster::Detail::Rolling;
    const AdminCall call = lookup(rolling ? 2s : 15s, stop);
    if (m_wire) {
        noteIds(*metadata);
    } else {
        readIds(call,
                takeStalest(*metadata, &Details::idRead, 0s, rolling ? idsPerRequest : std::ssize(metadata->topics)));
    }
    if (rolling) {
        readRacks(call, *metadata);
        readConfigs(call, takeStalest(*metadata, &Details::configRead, configAge, configsPerRead));
    }
    if (rolling && m_wire) {
        addMoves(*metadata, stop);
        addDownBrokers(*metadata, stop);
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

void MetadataReader::refreshLeaders(const QString& topic, const std::stop_token& stop) const
{
    std::ignore = requestMetadata(m_client.get(), topic, std::chrono::milliseconds(firstTimeoutMs), stop);
}

Result<Metadata> MetadataReader::readLayout(const std::stop_token& stop)
{
    // A short timeout moves on quickly from a frozen broker. It doubles after expiring, in case the reply is merely
    // large.
    const int timeoutMs = std::max(firstTimeoutMs, m_timeoutMs.load());
    const auto started = Clock::now();
    auto answer = requestLayout(std::chrono::milliseconds(timeoutMs), stop);
    if (!answer) {
        m_timeoutMs =
            answer.error().kind == ErrorKind::TimedOut ? std::min(timeoutMs * 2, longestTimeoutMs) : timeoutMs;
        return Failure(answer.error());
    }
    m_timeoutMs = std::min(static_cast<int>(toSeconds(Clock::now() - started) * 3000), longestTimeoutMs);
    return answer;
}

Result<Metadata> MetadataReader::requestLayout(std::chrono::milliseconds timeout, const std::stop_token& stop)
{
    if (m_wire) {
        return m_wire->metadata(std::nullopt, {stop, timeout}).map([this](wire::MetadataResponse&& reply) {
            m_answeringBroker = m_wire->answeringBroker().value_or(-1);
            return layoutOf(std::move(reply));
        });
    }
    return requestMetadata(m_client.get(), {}, timeout, stop).map([this](const MetadataReply& reply) {
        // A bootstrap connection has no broker id.
        const bool identified = reply->orig_broker_id >= 0 || reply->broker_cnt == 0;
        m_answeringBroker = identified ? reply->orig_broker_id : reply->brokers[0].id;
        return layoutOf(*reply);
    });
}

void MetadataReader::readRacks(const AdminCall& call, const Metadata& metadata)
{
    // Beside the wire client, this request is also how librdkafka learns of new brokers and a new controller.
    if (!m_wire) {
        const std::scoped_lock lock(m_mutex);
        if (std::ranges::all_of(metadata.brokers, [this](const Broker& each) { return m_racks.contains(each.id); })) {
            return;
        }
    }
    const auto event =
        call([&](auto* options, auto* queue) { rd_kafka_DescribeCluster(call.client->get(), options, queue); });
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
        const auto ids = requestTopicIds(call, topics.mid(first, idsPerRequest));
        if (!ids) {
            return;
        }
        const std::scoped_lock lock(m_mutex);
        for (const auto& [topic, id] : ids->asKeyValueRange()) {
            m_details[topic].setId(id);
        }
    }
}

void MetadataReader::noteIds(const Metadata& metadata)
{
    const std::scoped_lock lock(m_mutex);
    for (const Topic& topic : metadata.topics) {
        m_details[topic.name].setId(topic.id);
    }
}

void MetadataReader::readConfigs(const AdminCall& call, const QStringList& topics)
{
    const auto results = describeConfigs(call, topics);
    const std::scoped_lock lock(m_mutex);
    for (qsizetype i = 0; i < topics.size(); ++i) {
        Details& details = m_details[topics[i]];
        if (!results[i]) {
            // Until they are read, a partition below its minimum ISR would pass for merely under-replicated.
            if (results[i].error().isSilence() && !details.minIsr) {
                details.configRead = Clock::now() - (configAge - configRetry);
            }
            continue;
        }
        const auto valueOf = [&configs = *results[i]](const char* key) {
            const auto entry = std::ranges::find(configs, key, &ConfigEntry::name);
            return entry == configs.end() ? std::nullopt : entry->value;
        };
        if (const auto minIsr = valueOf("min.insync.replicas")) {
            details.minIsr = minIsr->toInt();
        }
        if (const auto policy = valueOf("cleanup.policy")) {
            details.retention = {*policy, valueOf("retention.ms").value_or("-1").toLongLong(),
                                 valueOf("retention.bytes").value_or("-1").toLongLong(),
                                 valueOf("remote.storage.enable") == "true"};
        }
    }
}

void MetadataReader::addMoves(Metadata& metadata, const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    const bool asking = mayHaveMoves(metadata) && Clock::now() >= m_listMovesAt;
    lock.unlock();
    const auto moves = asking ? listMoves(*m_wire, {stop, 2s}) : OngoingMoves();
    lock.lock();
    // A move that the controller has just ended may still show in a broker's metadata.
    markMoves(metadata, m_lastMoves);
    if (moves) {
        m_lastMoves = *moves;
        markMoves(metadata, m_lastMoves);
    } else if (moves.error().kind == ErrorKind::NotAuthorized || moves.error().kind == ErrorKind::Unsupported) {
        m_listMovesAt = Clock::now() + 1min;
    }
}

void MetadataReader::addDownBrokers(Metadata& metadata, const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    if (m_liveBrokers != metadata.brokers) {
        lock.unlock();
        const auto reply = m_wire->channel(m_answeringBroker).and_then([&](const auto& channel) {
            return channel->call(wire::DescribeClusterRequest(), {stop, 2s});
        });
        lock.lock();
        m_liveBrokers = !reply && reply.error().isSilence() ? std::vector<Broker>() : metadata.brokers;
        m_downBrokers.clear();
        for (const auto& each : reply ? reply->brokers : decltype(reply->brokers)()) {
            if (!metadata.isLive(each.brokerId)) {
                m_downBrokers.push_back(
                    {each.brokerId, QString::fromStdString(each.host), each.port, QString::fromStdString(each.rack)});
            }
        }
        std::ranges::sort(m_downBrokers, {}, &Broker::id);
    }
    metadata.downBrokers = m_downBrokers;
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
    metadata.clusterId = m_wire ? metadata.clusterId : m_clusterId;
    // Forget the racks of absent brokers, which may come back in another rack.
    QHash<int, QString> liveRacks;
    for (Broker& broker : metadata.brokers) {
        if (!m_wire && m_racks.contains(broker.id)) {
            broker.rack = liveRacks[broker.id] = m_racks.value(broker.id);
        }
    }
    m_racks = liveRacks;
    for (Topic& topic : metadata.topics) {
        const Details details = m_details.value(topic.name);
        topic.id = m_wire ? topic.id : details.id;
        topic.minIsr = details.minIsr;
        topic.retention = details.retention;
    }
}

} // namespace topicscope::kafka
