#include "models/kafka/kafka_cluster.h"

#include "models/base/task.h"
#include "models/kafka/broker_configs.h"
#include "models/kafka/fallback_producer.h"
#include "models/kafka/java_settings.h"
#include "models/kafka/kafka_admin.h"
#include "models/kafka/kafka_dialect.h"
#include "models/kafka/kafka_groups.h"
#include "models/kafka/kafka_transactions.h"
#include "models/kafka/log_inspector.h"
#include "models/kafka/metadata_reader.h"
#include "models/kafka/native_reader.h"
#include "models/kafka/offset_sweeper.h"
#include "models/kafka/quorum_reader.h"
#include "models/kafka/quota_admin.h"
#include "models/kafka/replica_mover.h"
#include "models/kafka/sample_consumers.h"
#include "models/kafka/scram_admin.h"
#include "models/kafka/wire_reader.h"

namespace topicscope::kafka {

namespace {

/// Of ListOffsets. An older broker would take the request for a search by time.
constexpr int firstLocalStartVersion = 8;

class KafkaCluster : public Cluster, public UncommittedReads, public JavaClients {
public:
    KafkaCluster(ClientSettings connection, const Result<wire::SharedWire>& wire, std::shared_ptr<Handover> handover)
        : m_client(connection), m_wire(wire.value_or(nullptr)), m_connection(std::move(connection)),
          m_metadata(m_client, m_wire), m_admin(m_client, m_metadata, m_wire, handover),
          m_groups(createGroupAdmin(wire)), m_sampleConsumers(createSampleConsumers(m_connection)),
          m_mover(m_wire ? createReplicaMover(m_wire) : nullptr),
          m_inspector(m_wire ? createLogInspector(m_wire) : nullptr),
          m_transactions(m_wire ? createTransactionAdmin(m_wire) : nullptr),
          m_brokerConfigs(m_wire ? createBrokerConfigEditor(m_wire) : nullptr),
          m_quotas(m_wire ? createQuotaAdmin(m_wire) : nullptr), m_scram(m_wire ? createScramAdmin(m_wire) : nullptr),
          m_quorum(m_wire ? createQuorumReader(m_wire) : nullptr), m_handover(std::move(handover)),
          m_tellsLocalStarts(m_wire && m_wire->listOffsetsVersion() >= firstLocalStartVersion)
    {
    }

    [[nodiscard]] const Dialect& dialect() const override { return kafka::dialect(); }

    [[nodiscard]] Result<> checkSendable(const OutgoingRecord& record) const override
    {
        if (std::ranges::any_of(record.headers,
                                [](const HeaderView& header) { return header.name.find('\0') != std::string::npos; })) {
            return fail(ErrorKind::InvalidInput,
                        "A header name contains a NUL byte. librdkafka would truncate the name there.");
        }
        if (record.timestamp == 0) {
            return fail(ErrorKind::InvalidInput,
                        "The timestamp 0 cannot be sent: librdkafka would replace it with the current time.", {},
                        "Use another timestamp, or send with new timestamps.");
        }
        return {};
    }

    Result<Metadata> metadata(Detail detail, std::stop_token stop) override
    {
        m_client.dropEvents();
        auto kept = m_handover->takeMetadata();
        return kept && detail == Detail::None ? std::move(*kept) : m_metadata.read(detail, stop);
    }

    std::unique_ptr<OffsetReader> offsetReader(const Metadata& metadata, LogPosition position) override
    {
        // Without the wire client, the metadata that the caller has read proves that librdkafka's client exists.
        auto lookup =
            m_wire ? wireOffsetLookup(m_wire, position) : nativeOffsetLookup(m_client.get().value(), position);
        return std::make_unique<OffsetSweeper>(std::move(lookup), metadata, position, [this] {
            const std::scoped_lock lock(m_mutex);
            return m_firstTopic;
        });
    }

    [[nodiscard]] bool tellsLocalStarts() const override { return m_tellsLocalStarts; }
    [[nodiscard]] bool distant() const override { return m_wire && m_wire->distant(); }

    void pollFirst(const QString& topic) override
    {
        const std::scoped_lock lock(m_mutex);
        m_firstTopic = topic;
    }

    Result<std::unique_ptr<Producer>> producer(const Permit& /*permit*/, const QString& topic,
                                               const ProducerSettings& settings, std::stop_token stop) override
    {
        if (!settings.idempotenceOptional) {
            return createProducer(m_connection, topic, settings, stop);
        }
        Result<wire::BatchStamp> stamp;
        if (distant() || (m_wire && settings.bulk)) {
            auto prepared = m_handover->takeSendingStart(topic);
            SendingStart start = prepared ? std::move(*prepared) : SendingStart::ask(m_wire, topic, stop);
            if (start.stamp) {
                return createWireProducer(m_wire, topic, settings, std::move(start));
            }
            stamp = start.stamp;
        } else if (m_wire) {
            stamp = requestProducerId(*m_wire, stop);
        }
        // Where a provider lacks the request, librdkafka would wait for a producer id until the records expire.
        const ErrorKind refusal = stamp ? ErrorKind::Other : stamp.error().kind;
        return createFallbackProducer(m_connection, topic, settings,
                                      refusal == ErrorKind::NotAuthorized || refusal == ErrorKind::Unsupported, stop);
    }

    Result<JavaConnection> producerConnection(const Permit& /*permit*/, std::stop_token stop) override
    {
        return metadata(Detail::None, stop).and_then(std::bind_front(javaConnectionOf, m_connection));
    }

    Result<std::unique_ptr<RecordReader>> committedReader() override { return openReader(Isolation::Committed); }

    Result<std::unique_ptr<RecordReader>> uncommittedReader() override { return openReader(Isolation::Uncommitted); }

    TopicAdmin* topicAdmin() override { return &m_admin; }
    TopicConfigReader* topicConfigReader() override { return &m_admin; }
    ConfigEditor* topicConfigEditor() override { return &m_admin; }
    ConfigEditor* brokerConfigEditor() override { return m_brokerConfigs.get(); }
    QuotaAdmin* quotaAdmin() override { return m_quotas.get(); }
    ScramAdmin* scramAdmin() override { return m_scram.get(); }
    QuorumReader* quorumReader() override { return m_quorum.get(); }
    BrokerConfigReader* brokerConfigReader() override { return &m_admin; }
    ReplicaAdmin* replicaAdmin() override { return &m_admin; }
    ReplicaMover* replicaMover() override { return m_mover.get(); }
    LogInspector* logInspector() override { return m_inspector.get(); }
    RecordDeletion* recordDeletion() override { return &m_admin; }
    AclAdmin* aclAdmin() override { return &m_admin; }
    GroupAdmin* groups() override { return m_groups.get(); }
    TransactionAdmin* transactions() override { return m_transactions.get(); }
    SampleConsumers* sampleConsumers() override { return m_sampleConsumers.get(); }
    JavaClients* javaClients() override { return this; }
    UncommittedReads* uncommittedReads() override { return this; }

private:
    [[nodiscard]] Result<std::unique_ptr<RecordReader>> openReader(Isolation isolation)
    {
        return m_wire ? createWireReader(m_wire, isolation, std::bind_front(&KafkaCluster::mayBeCompacted, this))
                      : createNativeReader(m_connection, isolation);
    }

    bool mayBeCompacted(const QString& topic, const std::stop_token& stop)
    {
        const Configs configs = m_admin.readTopicConfigs({topic}, stop).front().value_or(Configs());
        const auto policy = std::ranges::find(configs, "cleanup.policy", &ConfigEntry::name);
        return policy == configs.end() || !policy->value || policy->value->contains("compact");
    }

    LazyClient m_client;
    /// Null if the wire client cannot be used.
    wire::SharedWire m_wire;
    ClientSettings m_connection;
    MetadataReader m_metadata;
    KafkaAdmin m_admin;
    std::unique_ptr<GroupAdmin> m_groups;
    std::unique_ptr<SampleConsumers> m_sampleConsumers;
    std::unique_ptr<ReplicaMover> m_mover;
    std::unique_ptr<LogInspector> m_inspector;
    std::unique_ptr<TransactionAdmin> m_transactions;
    std::unique_ptr<ConfigEditor> m_brokerConfigs;
    std::unique_ptr<QuotaAdmin> m_quotas;
    std::unique_ptr<ScramAdmin> m_scram;
    std::unique_ptr<QuorumReader> m_quorum;
    std::shared_ptr<Handover> m_handover;
    bool m_tellsLocalStarts;
    std::mutex m_mutex;
    QString m_firstTopic;
};

} // namespace

std::shared_ptr<Cluster> createCluster(const ClientSettings& connection, const Result<wire::SharedWire>& wire,
                                       std::shared_ptr<Handover> handover)
{
    // Destroying a client joins its threads, which the GUI thread must not wait for.
    return {new KafkaCluster(connection, wire, std::move(handover)),
            [](Cluster* cluster) { runInBackground([cluster] { delete cluster; }); }};
}

} // namespace topicscope::kafka
