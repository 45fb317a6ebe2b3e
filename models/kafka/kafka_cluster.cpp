#include "models/kafka/kafka_cluster.h"

#include "models/cluster/task.h"
#include "models/kafka/acl_admin.h"
#include "models/kafka/errors.h"
#include "models/kafka/kafka_groups.h"
#include "models/kafka/kafka_producer.h"
#include "models/kafka/metadata_reader.h"
#include "models/kafka/offset_sweeper.h"
#include "models/kafka/range_reader.h"
#include "models/kafka/topic_admin.h"

namespace topicscope::kafka {

using namespace std::chrono_literals;

namespace {

class KafkaCluster : public Cluster {
public:
    KafkaCluster(Client client, Properties connection)
        : m_client(std::move(client)), m_connection(std::move(connection)), m_metadata(m_client.get()),
          m_groups(createGroupAdmin(m_client.get(), m_connection))
    {
    }

    [[nodiscard]] Capabilities capabilities() const override
    {
        return {.replicas = true,
                .topicConfigs = true,
                .leaderElection = true,
                .recordDeletion = true,
                .brokerConfigs = true,
                .acls = true,
                .uncommittedReads = true};
    }

    [[nodiscard]] Result<> carries(const OutgoingRecord& record) const override
    {
        if (std::ranges::any_of(record.headers,
                                [](const HeaderView& header) { return header.name.find('\0') != std::string::npos; })) {
            return fail(ErrorKind::InvalidInput, "A header's name holds a NUL byte, at which librdkafka would cut it.");
        }
        if (record.timestamp == 0) {
            return fail(ErrorKind::InvalidInput,
                        "The timestamp 0 cannot be sent: librdkafka would put the present time in its place.", {},
                        "Use another, or send with new timestamps.");
        }
        return {};
    }

    Result<Metadata> metadata(Detail detail, std::stop_token stop) override
    {
        // Connection errors pile up on the main queue unless it is served.
        rd_kafka_poll(m_client.get(), 0);
        return m_metadata.read(detail, stop);
    }

    std::unique_ptr<OffsetReader> offsetReader(const Metadata& metadata, LogPosition position) override
    {
        return std::make_unique<OffsetSweeper>(m_client.get(), metadata, position, [this] {
            const std::scoped_lock lock(m_mutex);
            return m_favoured;
        });
    }

    void favour(const QString& topic) override
    {
        const std::scoped_lock lock(m_mutex);
        m_favoured = topic;
    }

    std::vector<Result<Configs>> topicConfigs(const QStringList& topics, std::stop_token stop) override
    {
        return describeConfigs(m_metadata.lookup(10s, stop), topics);
    }

    Result<Configs> brokerConfigs(int broker, std::stop_token stop) override
    {
        return needing("DescribeConfigs on the cluster", describeBrokerConfigs({m_client.get(), 10s, stop}, broker));
    }

    Result<std::vector<Acl>> acls(std::stop_token stop) override
    {
        return needing("Describe on the cluster", describeAcls(m_metadata.lookup(10s, stop)));
    }

    Result<> addAcl(const Acl& acl, std::stop_token stop) override
    {
        return needing("Alter on the cluster", createAcl(change(stop), acl));
    }

    Result<> deleteAcl(const Acl& acl, std::stop_token stop) override
    {
        return needing("Alter on the cluster", kafka::deleteAcl(change(stop), acl));
    }

    Result<> createTopic(const NewTopic& topic, std::stop_token stop) override
    {
        return changed("Create", topic.name, kafka::createTopic(change(stop), topic));
    }

    Result<> growTopic(const QString& topic, int partitions, std::stop_token stop) override
    {
        return changed("Alter", topic, kafka::growTopic(change(stop), topic, partitions));
    }

    Result<> setTopicConfig(const QString& topic, const QString& key, const std::optional<QString>& value,
                            std::stop_token stop) override
    {
        return changed("AlterConfigs", topic, setConfig(change(stop), topic, key, value));
    }

    Result<> deleteTopic(const QString& topic, std::stop_token stop) override
    {
        return changed("Delete", topic, kafka::deleteTopic(change(stop), topic));
    }

    Result<Election> electPreferredLeaders(const Topic& topic, std::stop_token stop) override
    {
        return needing("Alter on the cluster", kafka::electPreferredLeaders(change(stop), topic));
    }

    Result<std::int64_t> deleteRecords(const TopicPartition& place, std::int64_t before, std::stop_token stop) override
    {
        return needing("Delete on topic " + place.topic, kafka::deleteRecords(change(stop), place, before));
    }

    GroupAdmin& groups() override { return *m_groups; }

    Result<std::unique_ptr<Producer>> producer(const QString& topic, const ProducerSettings& settings) override
    {
        return createProducer(m_connection, topic, settings);
    }

    Result<std::unique_ptr<RecordReader>> reader(Isolation isolation) override
    {
        return createReader(m_connection, isolation);
    }

private:
    [[nodiscard]] AdminCall change(const std::stop_token& stop) const { return {m_client.get(), 15s, stop}; }

    Result<> changed(const QString& permission, const QString& topic, const Result<>& result)
    {
        m_metadata.forget(topic);
        return needing(permission + " on topic " + topic, result);
    }

    Client m_client;
    Properties m_connection;
    MetadataReader m_metadata;
    std::unique_ptr<GroupAdmin> m_groups;
    std::mutex m_mutex;
    QString m_favoured;
};

} // namespace

Result<std::shared_ptr<Cluster>> createCluster(const Properties& connection)
{
    auto client = createClient(RD_KAFKA_PRODUCER, connection);
    if (!client) {
        return Failure(client.error());
    }
    // Destroying a client joins its threads, which the GUI thread must not wait for.
    return std::shared_ptr<Cluster>(new KafkaCluster(std::move(*client), connection),
                                    [](Cluster* cluster) { runInBackground([cluster] { delete cluster; }); });
}

} // namespace topicscope::kafka
