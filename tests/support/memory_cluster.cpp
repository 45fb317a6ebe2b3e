#include "tests/support/memory_cluster.h"

#include "models/kafka/kafka_dialect.h"
#include "tests/support/programs.h"

namespace topicscope::test {

MemoryCluster::Fault MemoryCluster::timingOut(Clock::duration after)
{
    return [after](const std::stop_token& stop) -> Result<> {
        return sleepUntil(Clock::now() + after, stop) ? fail(ErrorKind::TimedOut, "The cluster did not answer in time.")
                                                      : cancelled();
    };
}

void MemoryCluster::inject(Call call, Fault fault)
{
    const std::scoped_lock lock(m_mutex);
    m_faults[call] = std::move(fault);
}

int MemoryCluster::count(Call call) const
{
    const std::scoped_lock lock(m_mutex);
    return m_counts.contains(call) ? m_counts.at(call) : 0;
}

Result<> MemoryCluster::enter(Call call, const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    ++m_counts[call];
    const Fault fault = m_faults[call];
    lock.unlock();
    return fault ? fault(stop) : Result<>();
}

Result<> MemoryCluster::change(Call call, const QString& topic, const std::stop_token& stop,
                               const std::function<void(StoredTopic&)>& edit)
{
    return enter(call, stop).and_then([&]() -> Result<> {
        const std::scoped_lock lock(m_mutex);
        if (!m_topics.contains(topic)) {
            return noSuchTopic(topic);
        }
        edit(m_topics.at(topic));
        ++m_revision;
        m_changed.notify_all();
        return {};
    });
}

Result<MemoryCluster::Log> MemoryCluster::logOf(const TopicPartition& place) const
{
    const std::scoped_lock lock(m_mutex);
    return m_topics.contains(place.topic) ? Result<Log>(m_topics.at(place.topic).logs.at(place.partition))
                                          : noSuchTopic(place.topic);
}

void MemoryCluster::addTopic(const QString& name, int partitions)
{
    const std::scoped_lock lock(m_mutex);
    StoredTopic& stored = m_topics[name];
    stored.topic.name = name;
    stored.logs.resize(partitions);
    while (stored.topic.partitionCount() < partitions) {
        stored.topic.partitions.push_back({stored.topic.partitionCount(), 1, {1}, {1}});
    }
}

void MemoryCluster::append(const QString& topic, int partition, int records)
{
    const std::scoped_lock lock(m_mutex);
    m_topics.at(topic).logs.at(partition).end += records;
    ++m_revision;
    m_changed.notify_all();
}

void MemoryCluster::appendStamped(const QString& topic, int partition, const std::vector<std::int64_t>& timestamps)
{
    const std::scoped_lock lock(m_mutex);
    Log& log = m_topics.at(topic).logs.at(partition);
    for (size_t i = 0; i < timestamps.size(); ++i) {
        const std::int64_t offset = log.end + static_cast<std::int64_t>(i);
        log.stamped[offset] = {offset + 1, timestamps[i]};
    }
    append(topic, partition, static_cast<int>(timestamps.size()));
}

void MemoryCluster::appendNow(const TopicPartition& place, int records)
{
    const std::scoped_lock lock(m_mutex);
    Log& log = m_topics.at(place.topic).logs.at(place.partition);
    log.stamped[log.end] = {log.end + records, Clock::epochMs()};
    append(place.topic, place.partition, records);
}

void MemoryCluster::setStable(const TopicPartition& place, std::optional<std::int64_t> offset)
{
    const std::scoped_lock lock(m_mutex);
    m_topics.at(place.topic).logs.at(place.partition).stable = offset;
}

std::int64_t MemoryCluster::stableOf(const TopicPartition& place) const
{
    return must(logOf(place)).stable.value_or(endOf(place));
}

void MemoryCluster::setMembers(const QString& group, std::vector<GroupMember> members)
{
    const std::scoped_lock lock(m_mutex);
    m_members[group] = std::move(members);
}

void MemoryCluster::dropCommit(const QString& group, const TopicPartition& place)
{
    const std::scoped_lock lock(m_mutex);
    m_groups.at(group).erase(place);
}

Group MemoryCluster::groupOf(const QString& name)
{
    const std::vector<GroupMember>& members = m_members[name];
    return {
        .name = name, .state = members.empty() ? "Empty" : "Stable", .active = !members.empty(), .members = members};
}

void MemoryCluster::setCommit(const QString& group, const TopicPartition& place, std::int64_t offset)
{
    const std::scoped_lock lock(m_mutex);
    m_groups[group][place] = offset;
}

void MemoryCluster::editTopic(const QString& name, const std::function<void(Topic&)>& edit)
{
    const std::scoped_lock lock(m_mutex);
    edit(m_topics.at(name).topic);
}

QStringList MemoryCluster::topicNames() const
{
    const std::scoped_lock lock(m_mutex);
    QStringList names;
    for (const auto& [name, stored] : m_topics) {
        names.append(name);
    }
    return names;
}

std::int64_t MemoryCluster::endOf(const TopicPartition& place) const
{
    return must(logOf(place)).end;
}

std::int64_t MemoryCluster::commitOf(const QString& group, const TopicPartition& place) const
{
    const std::scoped_lock lock(m_mutex);
    return must(m_groups.at(group).at(place));
}

Connection MemoryCluster::connect(const ActivityLog& log, bool readOnly)
{
    const Profile profile{.name = "memory", .bootstrapServers = "memory.invalid:1", .readOnly = readOnly};
    auto gate = std::make_shared<Gate>(Gate::Identity{profile.name, profile.bootstrapServers}, readOnly, log);
    return {profile, {shared_from_this(), std::move(gate)}, must(metadata(Detail::None, {}))};
}

const Dialect& MemoryCluster::dialect() const
{
    return kafka::dialect();
}

Result<Metadata> MemoryCluster::metadata(Detail /*detail*/, std::stop_token stop)
{
    return enter(Call::Metadata, stop).map([this] {
        const std::scoped_lock lock(m_mutex);
        Metadata metadata{.brokers = {{1, "memory.invalid", 1}}};
        for (const auto& [name, stored] : m_topics) {
            metadata.topics.push_back(stored.topic);
        }
        return metadata;
    });
}

Result<> MemoryCluster::createTopic(const Permit& /*permit*/, const NewTopic& topic, std::stop_token stop)
{
    return enter(Call::CreateTopic, stop).map([&] {
        const std::scoped_lock lock(m_mutex);
        addTopic(topic.name, topic.partitions.value_or(1));
        m_topics.at(topic.name).configs = topic.configs;
    });
}

Result<> MemoryCluster::growTopic(const Permit& /*permit*/, const QString& topic, int partitions, std::stop_token stop)
{
    return change(Call::GrowTopic, topic, stop, [&](StoredTopic&) { addTopic(topic, partitions); });
}

Result<> MemoryCluster::deleteTopic(const Permit& /*permit*/, const QString& topic, std::stop_token stop)
{
    return change(Call::DeleteTopic, topic, stop, [&](StoredTopic&) { m_topics.erase(topic); });
}

std::vector<Result<Configs>> MemoryCluster::readTopicConfigs(const QStringList& topics, std::stop_token stop)
{
    std::vector<Result<Configs>> results;
    for (const QString& topic : topics) {
        Configs configs;
        const auto read = change(Call::ReadConfigs, topic, stop, [&](const StoredTopic& stored) {
            for (const auto& [key, value] : stored.configs.asKeyValueRange()) {
                configs.push_back({key, value, ConfigEntry::Source::Own});
            }
        });
        results.push_back(read.map([&] { return configs; }));
    }
    return results;
}

std::vector<Result<>> MemoryCluster::writeConfigs(const Permit& /*permit*/, const std::vector<ConfigUpdate>& updates,
                                                  std::stop_token stop)
{
    std::vector<Result<>> results;
    results.reserve(updates.size());
    for (const ConfigUpdate& update : updates) {
        results.push_back(change(Call::SetConfig, update.name, stop, [&](StoredTopic& stored) {
            for (const auto& [key, value] : update.values) {
                stored.configs.remove(key);
                if (value) {
                    stored.configs.insert(key, *value);
                }
            }
        }));
    }
    return results;
}

Result<std::int64_t> MemoryCluster::deleteRecords(const Permit& /*permit*/, const TopicPartition& place,
                                                  std::int64_t before, std::stop_token stop)
{
    return change(Call::DeleteRecords, place.topic, stop,
                  [&](StoredTopic& stored) { stored.logs.at(place.partition).start = before; })
        .map([before] { return before; });
}

void MemoryCluster::hideFromListings(const QString& group)
{
    const std::scoped_lock lock(m_mutex);
    m_unlistedGroup = group;
}

Result<GroupList> MemoryCluster::list(std::stop_token stop)
{
    return enter(Call::ListGroups, stop).map([this] {
        const std::scoped_lock lock(m_mutex);
        GroupList all;
        for (const auto& [name, commits] : m_groups) {
            if (name != m_unlistedGroup) {
                all.groups.push_back({.name = name, .state = "Empty"});
            }
        }
        return all;
    });
}

std::vector<Result<Group>> MemoryCluster::describe(const QStringList& groups, std::stop_token stop)
{
    const auto answered = enter(Call::DescribeGroups, stop);
    const std::scoped_lock lock(m_mutex);
    std::vector<Result<Group>> results;
    for (const QString& name : groups) {
        results.push_back(answered.and_then(
            [&] { return m_groups.contains(name) ? Result<Group>(groupOf(name)) : noSuchGroup(name); }));
    }
    return results;
}

std::vector<Result<Commits>> MemoryCluster::commits(const QStringList& groups, std::stop_token stop)
{
    if (const auto answered = enter(Call::ReadCommits, stop); !answered) {
        return std::vector<Result<Commits>>(groups.size(), Failure(answered.error()));
    }
    const std::scoped_lock lock(m_mutex);
    std::vector<Result<Commits>> results;
    for (const QString& name : groups) {
        results.emplace_back(m_groups.contains(name) ? m_groups.at(name) : Commits());
    }
    return results;
}

Result<Commits> MemoryCluster::commit(const Permit& /*permit*/, const QString& group,
                                      const std::map<TopicPartition, std::int64_t>& offsets, std::stop_token stop)
{
    Commits answers;
    for (const auto& entry : offsets) {
        const auto accepted =
            stop.stop_requested() ? cancelled() : enter(Call::CommitPartition, stop).map_error(inDoubtUnlessRefused);
        answers[entry.first] = accepted.map([&] {
            setCommit(group, entry.first, entry.second);
            return entry.second;
        });
    }
    return answers;
}

Result<> MemoryCluster::remove(const Permit& /*permit*/, const QString& group, std::stop_token stop)
{
    return enter(Call::DeleteGroup, stop).and_then([&] {
        const std::scoped_lock lock(m_mutex);
        return m_groups.erase(group) > 0 ? Result<>() : noSuchGroup(group);
    });
}

} // namespace topicscope::test
