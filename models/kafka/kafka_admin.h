#pragma once

#include "models/kafka/handover.h"
#include "models/kafka/metadata_reader.h"

namespace topicscope::kafka {

/// The optional interfaces that are single admin requests. Each refusal names the permission that is missing.
class KafkaAdmin : public TopicAdmin,
                   public TopicConfigReader,
                   public ConfigEditor,
                   public BrokerConfigReader,
                   public ReplicaAdmin,
                   public RecordDeletion,
                   public AclAdmin {
public:
    /// `client` and `metadata` must outlive this object. `wire` may be null.
    KafkaAdmin(LazyClient& client, MetadataReader& metadata, wire::SharedWire wire, std::shared_ptr<Handover> handover)
        : m_client(client), m_metadata(metadata), m_wire(std::move(wire)), m_handover(std::move(handover))
    {
    }

    Result<> createTopic(const Permit& permit, const NewTopic& topic, std::stop_token stop) override;
    Result<> growTopic(const Permit& permit, const QString& topic, int partitions, std::stop_token stop) override;
    Result<> deleteTopic(const Permit& permit, const QString& topic, std::stop_token stop) override;
    std::vector<Result<Configs>> readTopicConfigs(const QStringList& topics, std::stop_token stop) override;
    std::vector<Result<Configs>> readConfigs(const QStringList& names, std::stop_token stop) override
    {
        return readTopicConfigs(names, stop);
    }
    std::vector<Result<>> writeConfigs(const Permit& permit, const std::vector<ConfigUpdate>& updates,
                                       std::stop_token stop) override;
    std::vector<Result<>> checkConfigs(const std::vector<ConfigUpdate>& updates, std::stop_token stop) override;
    Result<Configs> readBrokerConfigs(int broker, std::stop_token stop) override;
    Result<Election> electPreferredLeaders(const Permit& permit, const Topic& topic, std::stop_token stop) override;
    Result<std::int64_t> deleteRecords(const Permit& permit, const TopicPartition& place, std::int64_t before,
                                       std::stop_token stop) override;
    Result<std::vector<Acl>> listAcls(std::stop_token stop) override;
    Result<> addAcl(const Permit& permit, const Acl& acl, std::stop_token stop) override;
    Result<> deleteAcl(const Permit& permit, const Acl& acl, std::stop_token stop) override;

private:
    [[nodiscard]] AdminCall changeCall(const std::stop_token& stop) const;
    /// Drops the topic's cached details, and names the missing permission if the change was refused.
    Result<> afterTopicChange(const QString& operation, const QString& topic, const Result<>& result);

    LazyClient& m_client;
    MetadataReader& m_metadata;
    wire::SharedWire m_wire;
    std::shared_ptr<Handover> m_handover;
};

} // namespace topicscope::kafka
