#pragma once

#include "models/base/error.h"
#include "models/cluster/message_id.h"
#include "models/cluster/metadata.h"
#include "models/cluster/permit.h"

#include <QStringList>

#include <map>
#include <memory>
#include <stop_token>
#include <vector>

namespace topicscope {

struct GroupMember {
    QString id;
    QString clientId;
    QString host;
    /// Empty unless the member is static.
    QString instanceId;
    /// Sorted.
    std::vector<TopicPartition> assignment;
    /// Records that the member was sent and has not acknowledged, if the broker tracks them.
    std::optional<std::int64_t> unacknowledged;
    /// If members share partitions by key: this member's key hash ranges, by partition, both ends included.
    std::map<int, std::vector<std::pair<int, int>>> hashRanges;
};

constexpr int keyHashCount = 65'536;

/// A subscription's progress in one partition, as the broker reports it.
struct Cursor {
    /// Every entry up to and including this id is acknowledged.
    MessageId acknowledged;
    std::int64_t committed = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
    /// The number of unacknowledged offsets. Below `end - committed` if some were acknowledged out of order.
    std::int64_t backlog = 0;
    /// `delivered` and `written` count records, and may restart at 0.
    std::int64_t delivered = 0;
    std::int64_t written = 0;
    double recordsPerOffset = 1;
    /// The number of offsets after the commit that were acknowledged out of order. A reset discards those
    /// acknowledgements.
    std::int64_t acknowledgedAhead = 0;

    /// Formats `acknowledged` as ledger:entry. The entry is -1 before a ledger's first entry.
    [[nodiscard]] QString text() const { return QString("%1:%2").arg(acknowledged.ledger).arg(acknowledged.entry); }
};

enum class GroupKind {
    /// Commits offsets on any number of topics, and must be idle to be reset.
    ConsumerGroup,
    /// Belongs to one topic. The broker counts the backlog, and a reset is allowed while consumers are connected.
    Subscription,
};

/// Consumers that share the partitions of some topics, and their position in each partition.
struct Group {
    QString name;
    GroupKind kind = GroupKind::ConsumerGroup;
    /// The back end's own name for the state. Empty if none is reported.
    QString state;
    QString protocol;
    /// True if the group has members, or may have.
    bool active = false;
    /// `GroupAdmin::list` leaves the assignor, the coordinator, the members and the cursors empty.
    QString assignor;
    std::optional<int> coordinator;
    std::vector<GroupMember> members;
    /// Subscriptions only: the name within the topic, and the cursor of each partition that answered.
    QString localName;
    std::map<TopicPartition, Cursor> cursors;
    /// Share groups only: the broker's count of unsettled records. It leaves out those that were settled out of order.
    std::map<TopicPartition, std::int64_t> reportedLags;

    /// False for Kafka's share groups and Streams groups, which its consumer group tool does not list.
    [[nodiscard]] bool isOrdinary() const { return protocol != "share" && protocol != "streams"; }
    [[nodiscard]] bool reads(const QString& topic) const;
};

struct GroupList {
    /// Sorted by name.
    std::vector<Group> groups;
    /// Set if some groups may be missing from the list, with the reason.
    std::optional<Error> gap;
};

/// The offset of the next record to read, for each partition that has a commit.
using Commits = std::map<TopicPartition, Result<std::int64_t>>;

/// A group member that discards its records, for the demo. Leaves the group when destroyed.
class SampleConsumer {
public:
    virtual ~SampleConsumer() = default;

    /// Consumes up to `most` of the records that have already arrived.
    virtual void consume(int most) = 0;
    /// Stops reading one partition while it stays in the group, as a consumer does that retries one record for ever.
    virtual void stall(const TopicPartition& place) = 0;
};

/// For a cluster whose groups can drop single commits.
class CommitDeletion {
public:
    virtual ~CommitDeletion() = default;

    /// Takes the commits as they are now, and returns each partition's outcome.
    virtual Result<Commits> deleteCommits(const Permit& permit, const QString& group,
                                          const std::map<TopicPartition, std::int64_t>& commits,
                                          std::stop_token stop) = 0;
};

/// A cluster's consumer groups or subscriptions.
class GroupAdmin {
public:
    virtual ~GroupAdmin() = default;

    /// The kind of every group that this interface handles. Does not block.
    [[nodiscard]] virtual GroupKind kind() const = 0;
    virtual Result<GroupList> list(std::stop_token stop) = 0;
    /// Returns one result for each group, in the order given.
    virtual std::vector<Result<Group>> describe(const QStringList& groups, std::stop_token stop) = 0;
    /// Returns one result for each group, in the order given.
    virtual std::vector<Result<Commits>> commits(const QStringList& groups, std::stop_token stop) = 0;

    /// The commits to base a change on. For a moment after it takes over, a coordinator answers `commits` with older
    /// ones.
    virtual Result<Commits> settledCommits(const QString& group, std::stop_token stop)
    {
        return commits({group}, stop).front();
    }

    /// Returns each partition's outcome. The error Cancelled means that the partition was not changed.
    virtual Result<Commits> commit(const Permit& permit, const QString& group,
                                   const std::map<TopicPartition, std::int64_t>& offsets, std::stop_token stop) = 0;
    virtual Result<> remove(const Permit& permit, const QString& group, std::stop_token stop) = 0;
    /// Null if the cluster lacks that interface. Does not block.
    virtual CommitDeletion* commitDeletion() { return nullptr; }
};

/// Runs real group members, for the demo.
class SampleConsumers {
public:
    virtual ~SampleConsumers() = default;

    virtual Result<std::unique_ptr<SampleConsumer>> join(const Permit& permit, const QString& group,
                                                         const QString& topic) = 0;
};

Failure noSuchGroup(const QString& name);
/// Fails if the group is active, and names its members. `refused` is such as "Its offsets cannot be reset".
Result<> checkIdle(const Group& group, const QString& refused);

} // namespace topicscope
