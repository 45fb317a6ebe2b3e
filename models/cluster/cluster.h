#pragma once

#include "models/cluster/acls.h"
#include "models/cluster/capabilities.h"
#include "models/cluster/groups.h"
#include "models/cluster/metadata.h"
#include "models/cluster/offsets.h"
#include "models/cluster/producer.h"
#include "models/cluster/reader.h"
#include "models/cluster/record.h"

#include <QMap>
#include <QStringList>

#include <memory>
#include <stop_token>

namespace topicscope {

struct ConfigEntry {
    enum class Source { Default, Broker, Topic };

    QString name;
    /// Absent when unset, or when the broker withholds it as sensitive.
    std::optional<QString> value;
    Source source = Source::Default;
    bool readOnly = false;
    bool sensitive = false;
};

using Configs = std::vector<ConfigEntry>;

struct NewTopic {
    QString name;
    /// Absent values take the broker's default.
    std::optional<int> partitions;
    std::optional<int> replicationFactor;
    QMap<QString, QString> configs;
};

struct Election {
    int moved = 0;
    QMap<int, Error> refused;
};

/// One connected cluster. Calls block, may come from any worker thread, and never from the GUI thread.
class Cluster {
public:
    /// Ids, racks and the minimum ISR cost further requests.
    enum class Detail {
        None,
        /// Refreshes a bounded share of them on each call, for a caller that polls.
        Rolling,
        /// Every topic's id.
        AllIds,
    };

    virtual ~Cluster() = default;

    [[nodiscard]] virtual Capabilities capabilities() const = 0;
    /// The name under which the metadata has a topic that people name for short. Does not block.
    [[nodiscard]] virtual QString fullName(const QString& topic) const { return topic; }
    /// Names the topic on screen, which is then polled first. Does not block.
    virtual void favour(const QString& /*topic*/) {}
    virtual Result<Metadata> metadata(Detail detail, std::stop_token stop) = 0;
    /// The reader must not outlive the cluster. Only a back end with message ids takes one as the position.
    virtual std::unique_ptr<OffsetReader> offsetReader(const Metadata& metadata, LogPosition position) = 0;
    /// One result for each topic, in their order.
    virtual std::vector<Result<Configs>> topicConfigs(const QStringList& topics, std::stop_token stop) = 0;
    virtual Result<Configs> brokerConfigs(int broker, std::stop_token stop) = 0;
    virtual Result<std::vector<Acl>> acls(std::stop_token stop) = 0;

    /// Refuses a record that this back end cannot carry unaltered. Does not block.
    [[nodiscard]] virtual Result<> carries(const OutgoingRecord& record) const = 0;

    virtual Result<> createTopic(const NewTopic& topic, std::stop_token stop) = 0;
    virtual Result<> growTopic(const QString& topic, int partitions, std::stop_token stop) = 0;
    /// Leaves every other key alone. Without a value, the key returns to its default.
    virtual Result<> setTopicConfig(const QString& topic, const QString& key, const std::optional<QString>& value,
                                    std::stop_token stop) = 0;
    virtual Result<> deleteTopic(const QString& topic, std::stop_token stop) = 0;
    virtual Result<Election> electPreferredLeaders(const Topic& topic, std::stop_token stop) = 0;
    /// Deletes the records below the offset, and gives the partition's new start.
    virtual Result<std::int64_t> deleteRecords(const TopicPartition& place, std::int64_t before,
                                               std::stop_token stop) = 0;
    virtual Result<> addAcl(const Acl& acl, std::stop_token stop) = 0;
    virtual Result<> deleteAcl(const Acl& acl, std::stop_token stop) = 0;

    virtual GroupAdmin& groups() = 0;
    virtual Result<std::unique_ptr<Producer>> producer(const QString& topic, const ProducerSettings& settings) = 0;
    virtual Result<std::unique_ptr<RecordReader>> reader(Isolation isolation) = 0;
};

/// One offset for each of the topic's partitions, or unknownOffset where its leader gave none.
std::vector<std::int64_t> readOffsets(Cluster& cluster, const Topic& topic, LogPosition position, std::stop_token stop);

/// Waits until the topic is known and each of its partitions answers, as it takes a moment after creation.
Result<Topic> awaitTopic(Cluster& cluster, const QString& name, std::stop_token stop);

/// Parses `key=value` entries.
Result<QMap<QString, QString>> parseConfigs(const QStringList& entries);

} // namespace topicscope
