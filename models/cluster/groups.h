#pragma once

#include "models/cluster/error.h"

#include <QStringList>

#include <map>
#include <memory>
#include <stop_token>
#include <vector>

namespace topicscope {

struct TopicPartition {
    QString topic;
    int partition = 0;

    bool operator==(const TopicPartition&) const = default;
    bool operator<(const TopicPartition& other) const
    {
        return std::tie(topic, partition) < std::tie(other.topic, other.partition);
    }
};

struct GroupMember {
    QString id;
    QString clientId;
    QString host;
    /// Of a static member.
    QString instanceId;
    /// Sorted.
    std::vector<TopicPartition> assignment;
};

/// Consumers that share the partitions of some topics, and the place that they have reached in each.
struct Group {
    QString name;
    /// In the back end's words. Empty where it does not say.
    QString state;
    QString protocol;
    /// It has members, or may have.
    bool active = false;
    /// A listing leaves out the rest.
    QString assignor;
    std::optional<int> coordinator;
    std::vector<GroupMember> members;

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

/// A member that throws its records away, for the demo. Destroying it leaves the group, and blocks.
class SampleConsumer {
public:
    virtual ~SampleConsumer() = default;

    /// Takes what has arrived, up to so many records.
    virtual void consume(int most) = 0;
};

/// A cluster's consumer groups. Calls block, and may come from any worker thread.
class GroupAdmin {
public:
    virtual ~GroupAdmin() = default;

    virtual Result<GroupList> list(std::stop_token stop) = 0;
    /// Both give one result for each group, in their order.
    virtual std::vector<Result<Group>> describe(const QStringList& groups, std::stop_token stop) = 0;
    virtual std::vector<Result<Commits>> commits(const QStringList& groups, std::stop_token stop) = 0;

    /// Gives what became of each partition.
    virtual Result<Commits> commit(const QString& group, const std::map<TopicPartition, std::int64_t>& offsets,
                                   std::stop_token stop) = 0;
    virtual Result<> remove(const QString& group, std::stop_token stop) = 0;
    /// With `newProtocol`, the broker assigns the partitions.
    virtual Result<std::unique_ptr<SampleConsumer>> join(const QString& group, const QString& topic,
                                                         bool newProtocol) = 0;
};

Failure noSuchGroup(const QString& name);
/// Fails, and names its members, if the group has any. `refused` is such as "Its offsets cannot be reset".
Result<> checkIdle(const Group& group, const QString& refused);

} // namespace topicscope
