#pragma once

#include "models/base/clock.h"
#include "models/cluster/acls.h"
#include "models/cluster/configs.h"
#include "models/cluster/dialect.h"
#include "models/cluster/edit.h"
#include "models/cluster/groups.h"
#include "models/cluster/java_client.h"
#include "models/cluster/log_dirs.h"
#include "models/cluster/metadata.h"
#include "models/cluster/moves.h"
#include "models/cluster/offsets.h"
#include "models/cluster/producer.h"
#include "models/cluster/quorum.h"
#include "models/cluster/quotas.h"
#include "models/cluster/reader.h"
#include "models/cluster/topic_admin.h"
#include "models/cluster/topic_schemas.h"
#include "models/cluster/transactions.h"
#include "models/cluster/users.h"

#include <algorithm>
#include <future>
#include <memory>
#include <stop_token>

namespace topicscope {

/// One connected cluster: a core that every back end has, and optional interfaces for the rest.
/// Here and in those interfaces, a call blocks unless it says otherwise, and may come from any worker thread.
class Cluster {
public:
    /// Topic ids, racks, moves and configs such as the minimum ISR cost further requests.
    enum class Detail {
        None,
        /// Refreshes a bounded share of the details on each call, for a caller that polls.
        Rolling,
        /// Reads every topic's id.
        AllIds,
    };

    virtual ~Cluster() = default;

    /// The dialect lives as long as the program. Does not block.
    [[nodiscard]] virtual const Dialect& dialect() const = 0;
    virtual Result<Metadata> metadata(Detail detail, std::stop_token stop) = 0;
    /// The reader must not outlive the cluster. `position` may be a message id only if `messageIds` is not null.
    virtual std::unique_ptr<OffsetReader> offsetReader(const Metadata& metadata, LogPosition position) = 0;
    /// Whether `offsetReader` takes LogEnd::LocalStart. Does not block.
    [[nodiscard]] virtual bool tellsLocalStarts() const { return false; }
    /// Whether round trips take so long that it pays to ask side by side. Does not block.
    [[nodiscard]] virtual bool distant() const { return false; }
    /// Names the topic on screen, whose partitions are then polled before the others. Does not block.
    virtual void pollFirst(const QString& topic) = 0;
    /// Leaves out the records of aborted and open transactions. The reader must not outlive the cluster.
    virtual Result<std::unique_ptr<RecordReader>> committedReader() = 0;
    /// Returns one sentence for each limitation that affects all reads on this connection. Does not block.
    [[nodiscard]] virtual QStringList readingNotes() const { return {}; }
    /// Refuses a record that this back end cannot send unaltered. Does not block.
    [[nodiscard]] virtual Result<> checkSendable(const OutgoingRecord& record) const = 0;
    virtual Result<std::unique_ptr<Producer>> producer(const Permit& permit, const QString& topic,
                                                       const ProducerSettings& settings, std::stop_token stop) = 0;

    // Each accessor returns null if the cluster lacks that interface. An interface lives as long as the cluster. No
    // accessor blocks.
    virtual TopicAdmin* topicAdmin() { return nullptr; }
    virtual TopicConfigReader* topicConfigReader() { return nullptr; }
    virtual ConfigEditor* topicConfigEditor() { return nullptr; }
    virtual ConfigEditor* topicPolicyEditor() { return nullptr; }
    virtual ConfigEditor* namespacePolicyEditor() { return nullptr; }
    virtual ConfigEditor* brokerConfigEditor() { return nullptr; }
    virtual QuotaAdmin* quotaAdmin() { return nullptr; }
    virtual ScramAdmin* scramAdmin() { return nullptr; }
    virtual QuorumReader* quorumReader() { return nullptr; }
    virtual TopicUpkeep* topicUpkeep() { return nullptr; }
    virtual BrokerConfigReader* brokerConfigReader() { return nullptr; }
    virtual ReplicaAdmin* replicaAdmin() { return nullptr; }
    virtual ReplicaMover* replicaMover() { return nullptr; }
    virtual LogInspector* logInspector() { return nullptr; }
    virtual RecordDeletion* recordDeletion() { return nullptr; }
    virtual AclAdmin* aclAdmin() { return nullptr; }
    virtual GroupAdmin* groups() { return nullptr; }
    virtual TransactionAdmin* transactions() { return nullptr; }
    virtual SampleConsumers* sampleConsumers() { return nullptr; }
    virtual JavaClients* javaClients() { return nullptr; }
    virtual UncommittedReads* uncommittedReads() { return nullptr; }
    virtual Namespaces* namespaces() { return nullptr; }
    virtual PartitionCounters* counters() { return nullptr; }
    virtual MessageIds* messageIds() { return nullptr; }
    /// Shared, because the codecs of records on screen may outlive the cluster.
    virtual std::shared_ptr<TopicSchemas> topicSchemas() { return nullptr; }

    // The remaining functions use an optional interface if the cluster has it, and the core otherwise.

    /// Null if the cluster has no configs or policies of that scope. Does not block.
    ConfigEditor* configEditor(Scope scope);
    /// The name that the metadata has for a topic, given the name that the user typed. Does not block.
    QString fullName(const QString& topic);
    /// Formats a position for display, as a message id or an offset. Does not block.
    QString positionText(const TopicPartition& place, std::int64_t offset);
    Result<std::unique_ptr<RecordReader>> reader(Isolation isolation);
    /// Returns a reader of each partition's record counter, or else its end offset. Both grow with each record written.
    std::unique_ptr<OffsetReader> trafficReader(const Metadata& metadata);
};

/// Long enough for a cluster with default settings to notice a dead broker and elect other leaders.
constexpr std::chrono::seconds electionTime{20};

/// Repeats the attempt while its result is `worthRepeating`, for the time of an election at most. Returns the last
/// result.
template <class Attempt, class Predicate>
auto repeatDuringElection(Attempt attempt, Predicate worthRepeating, const std::stop_token& stop) -> decltype(attempt())
{
    using namespace std::chrono_literals;
    const auto deadline = Clock::now() + electionTime;
    auto result = attempt();
    // The first pauses are short, since a new topic gets its leaders within a moment.
    for (auto pause = 100ms;
         worthRepeating(result) && Clock::now() < deadline && sleepUntil(Clock::now() + pause, stop);
         pause = std::min(pause + 50ms, 500ms)) {
        result = attempt();
    }
    return stop.stop_requested() ? cancelled() : result;
}

/// The error for a use of an optional interface that the cluster lacks. `what` is such as "delete records".
Failure unsupported(const QString& what);

/// One reading for each of the topic's partitions.
std::vector<OffsetReading> readPositions(Cluster& cluster, const Topic& topic, LogPosition position,
                                         std::stop_token stop);
/// Starts a read on a thread of its own if the cluster is distant. Otherwise it runs when its result is asked for.
template <class Read>
auto askAlongside(const Cluster& cluster, Read read)
{
    return std::async(cluster.distant() ? std::launch::async : std::launch::deferred, std::move(read));
}
/// Like `readPositions`, but returns bare offsets, with unknownOffset where a partition gave none.
std::vector<std::int64_t> readOffsets(Cluster& cluster, const Topic& topic, LogPosition position, std::stop_token stop);
/// Why a partition's reading has no offset: the broker's own error if there is one. The error is `temporary`
/// if an election may mend it.
Error whyUnknown(const OffsetReading& reading, const Topic& topic, const Partition& partition, const Dialect& dialect);

Result<Configs> readTopicConfigs(Cluster& cluster, const QString& topic, std::stop_token stop);

/// Waits until the topic is listed and each of its partitions answers, which takes a moment after creation.
Result<Topic> awaitTopic(Cluster& cluster, const QString& name, std::stop_token stop);

} // namespace topicscope
