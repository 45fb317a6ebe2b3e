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
    /// Of a static member.
    QString instanceId;
    /// Sorted.
    std::vector<TopicPartition> assignment;
    /// Records that it was sent and has not acknowledged, where the broker tracks them.
    std::optional<std::int64_t> unacknowledged;
    /// Where members share partitions by key: the key hashes that it gets in each, both ends included.
    std::map<int, std::vector<std::pair<int, int>>> hashRanges;
};

constexpr int keyHashCount = 65'536;

/// How far a subscription has come in one partition, by the broker's own count.
struct Cursor {
    /// Everything up to this one is acknowledged.
    MessageId acknowledged;
    std::int64_t committed = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
    /// Offsets that are not acknowledged. Fewer than the end less the commit, if some were acknowledged out of turn.
    std::int64_t backlog = 0;
    /// ChangeCounts of records, which may begin again at 0.
    std::int64_t delivered = 0;
    std::int64_t written = 0;
    double recordsPerOffset = 1;
    /// Offsets after the commit that were acknowledged out of turn. A reset forgets that.
    std::int64_t acknowledgedAhead = 0;

    /// As ledger:entry. The entry is -1 before a ledger's first.
    [[nodiscard]] QString text() const { return QString("%1:%2").arg(acknowledged.ledger).arg(acknowledged.entry); }
};

enum class GroupKind {
    /// Commits offsets on any number of topics, and must be idle to be reset.
    ConsumerGroup,
    /// Belongs to one topic. The broker counts its backlog, and it can be reset while it is being read.
    Subscription,
};

/// Consumers that share the partitions of some topics, and the place that they have reached in each.
struct Group {
    QString name;
    GroupKind kind = GroupKind::ConsumerGroup;
    /// In the back end's words. Empty where it does not say.
    QString state;
    QString protocol;
    /// It has members, or may have.
    bool active = false;
    /// A listing leaves out the rest.
    QString assignor;
    std::optional<int> coordinator;
    std::vector<GroupMember> members;
    /// Of a subscription: its name within its topic, and the partitions that answered.
    QString localName;
    std::map<TopicPartition, Cursor> cursors;

    [[nodiscard]] bool reads(const QString& topic) const;
};

struct GroupList {
    /// Sorted by name.
    std::vector<Group> groups;
    /// Why some may be missing.
    std::optional<Error> gap;
};

/// The offset of the next record to read, for each partition that has one.
using Commits = std::map<TopicPartition, Result<std::int64_t>>;

/// A member that throws its records away, for the demo. Destroying it leaves the group.
class SampleConsumer {
public:
    virtual ~SampleConsumer() = default;

    /// Takes what has arrived, up to so many records.
    virtual void consume(int most) = 0;
};

/// A cluster's consumer groups or subscriptions.
class GroupAdmin {
public:
    virtual ~GroupAdmin() = default;

    /// The kind of every group that this interface handles. Does not block.
    [[nodiscard]] virtual GroupKind kind() const = 0;
    virtual Result<GroupList> list(std::stop_token stop) = 0;
    /// One result for each group, in their order.
    virtual std::vector<Result<Group>> describe(const QStringList& groups, std::stop_token stop) = 0;
    /// One result for each group, in their order.
    virtual std::vector<Result<Commits>> commits(const QStringList& groups, std::stop_token stop) = 0;

    /// Returns what became of each partition. The error Cancelled means that the partition was left alone.
    virtual Result<Commits> commit(const Permit& permit, const QString& group,
                                   const std::map<TopicPartition, std::int64_t>& offsets, std::stop_token stop) = 0;
    virtual Result<> remove(const Permit& permit, const QString& group, std::stop_token stop) = 0;
};

/// Runs real group members, for the demo.
class SampleConsumers {
public:
    virtual ~SampleConsumers() = default;

    virtual Result<std::unique_ptr<SampleConsumer>> join(const Permit& permit, const QString& group,
                                                         const QString& topic) = 0;
};

Failure noSuchGroup(const QString& name);
/// Fails, and names its members, if the group has any. `refused` is such as "Its offsets cannot be reset".
Result<> checkIdle(const Group& group, const QString& refused);

} // namespace topicscope
