#include "tests/support/moving_cluster.h"

#include <QUuid>

namespace topicscope::test {
namespace {

std::vector<int> without(std::vector<int> ids, const std::vector<int>& others)
{
    std::erase_if(ids, [&](int id) { return contains(others, id); });
    return ids;
}

void settleOn(Partition& partition, const std::vector<int>& replicas, const std::vector<int>& isr)
{
    partition = {partition.id, contains(replicas, partition.leader.value_or(-1)) ? *partition.leader : replicas.front(),
                 replicas, isr};
}

} // namespace

void MovingCluster::State::reassign(int partition, const std::vector<int>& target)
{
    Partition& each = partitions.at(partition);
    const std::vector<int> before = without(each.replicas, each.adding);
    if (target.empty() || without(target, before).empty()) {
        settleOn(each, target.empty() ? before : target, target.empty() ? without(each.isr, each.adding) : target);
        return;
    }
    each.adding = without(target, before);
    each.removing = without(before, target);
    each.replicas = target;
    each.replicas.insert(each.replicas.end(), each.removing.begin(), each.removing.end());
}

void MovingCluster::State::finishMoves()
{
    for (const int id : moving()) {
        if (Partition& each = partitions[id]; without(each.adding, {brokers.begin(), brokers.end()}).empty()) {
            const std::vector<int> target = without(each.replicas, each.removing);
            settleOn(each, target, target);
        }
    }
}

std::vector<int> MovingCluster::State::moving() const
{
    std::vector<int> ids;
    for (const Partition& each : partitions) {
        if (each.moving()) {
            ids.push_back(each.id);
        }
    }
    return ids;
}

MovingCluster::MovingCluster(int brokers, const std::vector<std::vector<int>>& replicas)
    : m_id(QUuid::createUuid().toString(QUuid::Id128))
{
    addTopic("t", static_cast<int>(replicas.size()));
    for (int id = 1; id <= brokers; ++id) {
        m_state.brokers.insert(id);
    }
    for (const std::vector<int>& each : replicas) {
        m_state.partitions.push_back({static_cast<int>(m_state.partitions.size()), each.front(), each, each});
        m_state.sizes.push_back(1'000'000);
    }
}

MovingCluster::State MovingCluster::state() const
{
    const std::scoped_lock lock(m_stateMutex);
    return m_state;
}

void MovingCluster::edit(const std::function<void(State&)>& change)
{
    const std::scoped_lock lock(m_stateMutex);
    change(m_state);
}

Result<Metadata> MovingCluster::metadata(Detail detail, std::stop_token stop)
{
    return MemoryCluster::metadata(detail, stop).map([this](const Metadata&) {
        const State now = state();
        Metadata metadata{.clusterId = m_id,
                          .topics = {{.name = "t", .partitions = now.staleView.value_or(now.partitions)}}};
        for (const int id : now.brokers) {
            metadata.brokers.push_back({id, "memory.invalid", id});
        }
        return metadata;
    });
}

Result<OngoingMoves> MovingCluster::listMoves(std::stop_token /*stop*/)
{
    const State now = state();
    OngoingMoves moves;
    for (const int id : now.moving()) {
        moves[{"t", id}] = {now.partitions[id].replicas, now.partitions[id].adding, now.partitions[id].removing};
    }
    return moves;
}

Refusals MovingCluster::reassign(const Permit& /*permit*/, const std::map<TopicPartition, std::vector<int>>& targets,
                                 std::stop_token /*stop*/)
{
    const std::scoped_lock lock(m_stateMutex);
    for (const auto& [place, target] : targets) {
        m_state.reassign(place.partition, target);
    }
    return {};
}

Refusals MovingCluster::electLeaders(const Permit& /*permit*/, const std::vector<TopicPartition>& places,
                                     std::stop_token /*stop*/)
{
    const std::scoped_lock lock(m_stateMutex);
    for (const TopicPartition& place : places) {
        m_state.partitions[place.partition].leader = m_state.partitions[place.partition].replicas.front();
    }
    return {};
}

std::optional<Error> MovingCluster::downError(const ThrottleKey& key) const
{
    if (key.broker < 0 || m_state.brokers.contains(key.broker)) {
        return std::nullopt;
    }
    return unsent({ErrorKind::Unreachable, QString("Broker %1 is down.").arg(key.broker)});
}

std::map<ThrottleKey, Result<ThrottleValue>> MovingCluster::readThrottles(const std::vector<ThrottleKey>& keys,
                                                                          std::stop_token /*stop*/)
{
    const std::scoped_lock lock(m_stateMutex);
    std::map<ThrottleKey, Result<ThrottleValue>> values;
    for (const ThrottleKey& key : keys) {
        if (const auto error = downError(key)) {
            values[key] = Failure(*error);
        } else {
            values[key] = m_state.throttles.contains(key) ? ThrottleValue(m_state.throttles.at(key)) : std::nullopt;
        }
    }
    return values;
}

std::map<ThrottleKey, Error> MovingCluster::setThrottles(const Permit& /*permit*/,
                                                         const std::map<ThrottleKey, ThrottleValue>& values,
                                                         std::stop_token /*stop*/)
{
    const std::scoped_lock lock(m_stateMutex);
    std::map<ThrottleKey, Error> failures;
    for (const auto& [key, value] : values) {
        if (const auto error = m_state.throttleError ? m_state.throttleError : downError(key)) {
            failures[key] = *error;
        } else if (value) {
            m_state.throttles[key] = *value;
        } else {
            m_state.throttles.erase(key);
        }
    }
    return failures;
}

LogDirs MovingCluster::readLogDirs(const Metadata& part, bool /*everyTopic*/, std::stop_token /*stop*/)
{
    const State now = state();
    LogDirs dirs;
    for (const Broker& broker : part.brokers) {
        LogDir dir{"/data", std::nullopt, diskBytes, now.freeBytes, {{"t"}}};
        for (const Partition& each : now.partitions) {
            if (contains(each.replicas, broker.id)) {
                // A copy stays half done.
                dir.topics[0].replicas.push_back(
                    {each.id, now.sizes[each.id] / (contains(each.adding, broker.id) ? 2 : 1)});
            }
        }
        dirs[broker.id] = now.logDirsError ? Result<std::vector<LogDir>>(Failure(*now.logDirsError)) : std::vector{dir};
    }
    return dirs;
}

std::vector<Result<std::int64_t>> MovingCluster::readNewestTimestamps(const std::vector<Topic>& topics,
                                                                      std::stop_token /*stop*/)
{
    std::vector<Result<std::int64_t>> results(topics.size(), unsupported("read timestamps"));
    return results;
}

} // namespace topicscope::test
