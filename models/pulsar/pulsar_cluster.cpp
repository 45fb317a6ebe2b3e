#include "models/pulsar/pulsar_cluster.h"

#include "models/pulsar/names.h"
#include "models/pulsar/offset_readers.h"
#include "models/pulsar/policies.h"
#include "models/pulsar/pulsar_dialect.h"
#include "models/pulsar/pulsar_producer.h"
#include "models/pulsar/pulsar_reader.h"
#include "models/pulsar/schemas.h"
#include "models/pulsar/subscriptions.h"
#include "models/pulsar/topic_admin.h"
#include "models/pulsar/wire.h"

namespace topicscope::pulsar {

namespace {

class PulsarCluster : public Cluster,
                      public TopicAdmin,
                      public TopicConfigReader,
                      public TopicUpkeep,
                      public Namespaces,
                      public PartitionCounters,
                      public MessageIds {
public:
    explicit PulsarCluster(std::shared_ptr<Client> client)
        : m_client(std::move(client)), m_subscriptions(createGroupAdmin(m_client)),
          m_topicPolicies(createPolicyEditor(m_client, true)), m_namespacePolicies(createPolicyEditor(m_client, false))
    {
    }

    [[nodiscard]] const Dialect& dialect() const override { return pulsar::dialect(); }
    Result<Metadata> metadata(Detail /*detail*/, std::stop_token stop) override { return m_client->catalog.read(stop); }
    void pollFirst(const QString& topic) override { m_client->catalog.pollFirst(topic); }
    Result<std::unique_ptr<RecordReader>> committedReader() override { return createReader(m_client); }

    std::unique_ptr<OffsetReader> offsetReader(const Metadata& metadata, LogPosition position) override
    {
        return createPositionReader(m_client, metadata, position);
    }

    [[nodiscard]] QStringList readingNotes() const override
    {
        if (m_client->hasSockets) {
            return {};
        }
        return {"WebSocket is off, so the messages were read through the slower REST API. In the keys and properties "
                "of unbatched messages, characters outside Latin-1 appear as spaces. " +
                socketAdvice};
    }

    [[nodiscard]] Result<> checkSendable(const OutgoingRecord& record) const override
    {
        return pulsar::checkSendable(record);
    }

    Result<std::unique_ptr<Producer>> producer(const Permit& /*permit*/, const QString& topic,
                                               const ProducerSettings& settings, std::stop_token stop) override
    {
        return createProducer(*m_client, topic, settings, stop);
    }

    TopicAdmin* topicAdmin() override { return this; }
    TopicConfigReader* topicConfigReader() override { return this; }
    ConfigEditor* topicPolicyEditor() override { return m_topicPolicies.get(); }
    ConfigEditor* namespacePolicyEditor() override { return m_namespacePolicies.get(); }
    TopicUpkeep* topicUpkeep() override { return this; }
    GroupAdmin* groups() override { return m_subscriptions.get(); }
    Namespaces* namespaces() override { return this; }
    PartitionCounters* counters() override { return this; }
    MessageIds* messageIds() override { return this; }
    std::shared_ptr<TopicSchemas> topicSchemas() override { return createTopicSchemas(m_client); }

    Result<> createTopic(const Permit& /*permit*/, const NewTopic& topic, std::stop_token stop) override
    {
        return afterTopicChange(topic.name, pulsar::createTopic(*m_client, topic, stop));
    }

    Result<> growTopic(const Permit& /*permit*/, const QString& topic, int partitions, std::stop_token stop) override
    {
        return afterTopicChange(topic, pulsar::growTopic(*m_client, topic, partitions, stop));
    }

    Result<> deleteTopic(const Permit& /*permit*/, const QString& topic, std::stop_token stop) override
    {
        return afterTopicChange(topic, pulsar::deleteTopic(*m_client, topic, stop));
    }

    Result<> unloadTopic(const Permit& /*permit*/, const QString& topic, std::stop_token stop) override
    {
        return afterTopicChange(
            topic, withMissingPermission("a superuser role",
                                         m_client->admin.change("PUT", pathOf(topic) + "/unload", {}, stop)));
    }

    Result<> clearBacklog(const Permit& /*permit*/, const QString& topic, const QString& subscription,
                          std::stop_token stop) override
    {
        const QString path = pathOf(topic) + "/subscription/" + encoded(subscription) + "/skip_all";
        return withMissingPermission("the consume permission on the topic",
                                     m_client->admin.change("POST", path, {}, stop));
    }

    std::vector<Result<Configs>> readTopicConfigs(const QStringList& topics, std::stop_token stop) override
    {
        std::vector<Result<Configs>> all;
        std::ranges::transform(topics, std::back_inserter(all),
                               [&](const QString& topic) { return readPolicies(*m_client, topic, stop); });
        return all;
    }

    [[nodiscard]] QString qualify(const QString& topic) const override
    {
        return fullTopicName(topic, m_client->catalog.homeNamespace());
    }

    std::unique_ptr<OffsetReader> counterReader(const Metadata& metadata) override
    {
        return createCounterReader(m_client, metadata);
    }

    [[nodiscard]] QString idText(const TopicPartition& place, std::int64_t offset) const override
    {
        Log log = m_client->ledgers.known(partitionName(place.topic, place.partition));
        log = log.ledgers.empty() ? m_client->ledgers.known(place.topic) : log;
        if (log.start() == log.end() || offset < log.start()) {
            return "the start";
        }
        const MessageId id = log.idAt(std::min(offset, log.end() - 1));
        return QString("%1%2:%3").arg(offset < log.end() ? "" : "after ").arg(id.ledger).arg(id.entry);
    }

    Result<std::int64_t> publishTime(const Topic& topic, int partition, std::int64_t offset,
                                     std::stop_token stop) override
    {
        const QString holder = holderOf(topic, partition);
        const Log log = m_client->ledgers.known(holder);
        if (offset < log.start() || offset >= log.end()) {
            return fail(ErrorKind::NotFound, "That entry is no longer stored.");
        }
        return readPublishTime(*m_client, holder, log.idAt(offset), stop);
    }

    std::vector<double> recordsPerOffset(const Topic& topic, std::stop_token stop) override
    {
        const PartitionReplies stats = m_client->statistics.read(topic, false, stop).value_or(PartitionReplies());
        std::vector<double> sizes(topic.partitions.size(), 1);
        for (const auto& [partition, log] : m_client->ledgers.read(topic, stop)) {
            if (log && stats.contains(partition)) {
                sizes[partition] = log->recordsPerEntry(stats.at(partition)["msgInCounter"].toInteger());
            }
        }
        return sizes;
    }

private:
    Result<> afterTopicChange(const QString& topic, Result<> result)
    {
        m_client->catalog.forget(topic);
        return result;
    }

    std::shared_ptr<Client> m_client;
    std::unique_ptr<GroupAdmin> m_subscriptions;
    std::unique_ptr<ConfigEditor> m_topicPolicies;
    std::unique_ptr<ConfigEditor> m_namespacePolicies;
};

} // namespace

std::shared_ptr<Cluster> createCluster(std::shared_ptr<Client> client)
{
    return std::make_shared<PulsarCluster>(std::move(client));
}

} // namespace topicscope::pulsar
