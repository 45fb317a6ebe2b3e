#include "models/pulsar/pulsar_cluster.h"

#include "models/pulsar/names.h"
#include "models/pulsar/offset_readers.h"
#include "models/pulsar/pulsar_producer.h"
#include "models/pulsar/pulsar_reader.h"
#include "models/pulsar/subscriptions.h"
#include "models/pulsar/topic_admin.h"
#include "models/pulsar/wire.h"

namespace topicscope::pulsar {

namespace {

Terms pulsarTerms()
{
    return {.words = {{"consumer group", "subscription"},
                      {"group", "subscription"},
                      {"member", "consumer"},
                      {"lag", "backlog"},
                      {"leader", "owner"},
                      {"reset offsets", "reset cursor"},
                      {"offsets", "entries"},
                      {"offset", "entry"},
                      {"commit", "cursor"},
                      {"headers", "properties"},
                      {"header", "property"},
                      {"timestamp", "publish time"},
                      {"linger.ms", "batchingMaxPublishDelay"},
                      {"batch.num.messages", "batchingMaxMessages"},
                      {"compression.type", "compressionType"},
                      {"configs", "policies"},
                      {"config", "policies"}},
            .producer = "the broker's Java client",
            .rateSource = "Messages a second, from each partition's counter",
            .afterGrowth = "Clients use the new ones once they update their partitions, by default within a minute.",
            .groupDeletion =
                "Its cursors are lost, and so are the messages that only it was keeping, unless retention holds them.",
            .brokerTimestamps = "Pulsar stamps a message as it is sent, so the file's timestamps are not kept."};
}

Failure notOnPulsar(const QString& what)
{
    return fail(ErrorKind::InvalidInput, QString("Topicscope cannot %1 on Pulsar.").arg(what));
}

class PulsarCluster : public Cluster {
public:
    explicit PulsarCluster(std::shared_ptr<Client> client)
        : m_client(std::move(client)), m_subscriptions(createGroupAdmin(m_client))
    {
    }

    [[nodiscard]] Capabilities capabilities() const override
    {
        const QString restOnly =
            "WebSocket is off, so this was read through REST: slowly, and with a space for each character beyond "
            "Latin-1 in an unbatched message's key or properties. " +
            socketAdvice;
        return {.namespaces = true,
                .counters = true,
                .messageIds = true,
                .subscriptions = true,
                .stampsRecords = true,
                .defaultPartitioner = "pulsar-java",
                .labPartitioners = {"pulsar-java", "pulsar-murmur3", "pulsar-python"},
                .labReaders = "pulsar-failover",
                .unusedProducerOptions = {"batch.size", "acks", "enable.idempotence"},
                .readingNotes = m_client->hasSockets ? QStringList() : QStringList(restOnly),
                .terms = pulsarTerms()};
    }

    [[nodiscard]] QString fullName(const QString& topic) const override
    {
        return fullTopicName(topic, m_client->catalog.homeNamespace());
    }
    void favour(const QString& topic) override { m_client->catalog.favour(topic); }
    [[nodiscard]] Result<> carries(const OutgoingRecord& record) const override { return checkSendable(record); }
    Result<Metadata> metadata(Detail /*detail*/, std::stop_token stop) override { return m_client->catalog.read(stop); }
    GroupAdmin& groups() override { return *m_subscriptions; }

    std::unique_ptr<OffsetReader> offsetReader(const Metadata& metadata, LogPosition position) override
    {
        return createOffsetReader(m_client, metadata, position);
    }

    std::vector<Result<Configs>> topicConfigs(const QStringList& topics, std::stop_token stop) override
    {
        std::vector<Result<Configs>> all;
        std::ranges::transform(topics, std::back_inserter(all),
                               [&](const QString& topic) { return readPolicies(*m_client, topic, stop); });
        return all;
    }

    Result<> createTopic(const NewTopic& topic, std::stop_token stop) override
    {
        return changed(topic.name, pulsar::createTopic(*m_client, topic, stop));
    }

    Result<> growTopic(const QString& topic, int partitions, std::stop_token stop) override
    {
        return changed(topic, pulsar::growTopic(*m_client, topic, partitions, stop));
    }

    Result<> deleteTopic(const QString& topic, std::stop_token stop) override
    {
        return changed(topic, pulsar::deleteTopic(*m_client, topic, stop));
    }

    Result<std::unique_ptr<Producer>> producer(const QString& topic, const ProducerSettings& settings) override
    {
        return createProducer(*m_client, topic, settings);
    }

    Result<std::unique_ptr<RecordReader>> reader(Isolation /*isolation*/) override { return createReader(m_client); }

    // The capabilities leave these out.
    Result<Configs> brokerConfigs(int /*broker*/, std::stop_token /*stop*/) override
    {
        return notOnPulsar("read broker configs");
    }
    Result<std::vector<Acl>> acls(std::stop_token /*stop*/) override { return notOnPulsar("list ACLs"); }
    Result<> addAcl(const Acl& /*acl*/, std::stop_token /*stop*/) override { return notOnPulsar("add ACLs"); }
    Result<> deleteAcl(const Acl& /*acl*/, std::stop_token /*stop*/) override { return notOnPulsar("delete ACLs"); }
    Result<> setTopicConfig(const QString& /*topic*/, const QString& /*key*/, const std::optional<QString>& /*value*/,
                            std::stop_token /*stop*/) override
    {
        return notOnPulsar("change policies");
    }
    Result<Election> electPreferredLeaders(const Topic& /*topic*/, std::stop_token /*stop*/) override
    {
        return notOnPulsar("elect leaders");
    }
    Result<std::int64_t> deleteRecords(const TopicPartition& /*place*/, std::int64_t /*before*/,
                                       std::stop_token /*stop*/) override
    {
        return notOnPulsar("delete messages");
    }

private:
    Result<> changed(const QString& topic, Result<> result)
    {
        m_client->catalog.forget(topic);
        return result;
    }

    std::shared_ptr<Client> m_client;
    std::unique_ptr<GroupAdmin> m_subscriptions;
};

} // namespace

std::shared_ptr<Cluster> createCluster(std::shared_ptr<Client> client)
{
    return std::make_shared<PulsarCluster>(std::move(client));
}

} // namespace topicscope::pulsar
