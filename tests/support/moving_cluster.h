#pragma once

#include "tests/support/memory_cluster.h"

#include <set>

namespace topicscope::test {

/// A cluster in memory with several brokers, disks and moves. A move copies until the test finishes it. Thread-safe.
class MovingCluster : public MemoryCluster, public ReplicaMover, public LogInspector {
public:
    struct State {
        /// The live brokers.
        std::set<int> brokers;
        /// Of the topic "t".
        std::vector<Partition> partitions;
        std::vector<std::int64_t> sizes;
        std::map<ThrottleKey, QString> throttles;
        std::int64_t freeBytes = 900'000'000;
        std::optional<Error> logDirsError;
        std::optional<Error> throttleError;
        /// If set, the metadata lists these partitions, as a broker does that lags.
        std::optional<std::vector<Partition>> staleView;

        /// As the controller does it, whoever asks. An empty target cancels.
        void reassign(int partition, const std::vector<int>& target);
        void finishMoves();
        [[nodiscard]] std::vector<int> moving() const;
    };

    static constexpr std::int64_t diskBytes = 1'000'000'000;

    /// The brokers are numbered from 1, and each partition holds a megabyte.
    MovingCluster(int brokers, const std::vector<std::vector<int>>& replicas);

    [[nodiscard]] const QString& id() const { return m_id; }
    [[nodiscard]] State state() const;
    void edit(const std::function<void(State&)>& change);

    Result<Metadata> metadata(Detail detail, std::stop_token stop) override;
    ReplicaMover* replicaMover() override { return this; }
    LogInspector* logInspector() override { return this; }

    Result<OngoingMoves> listMoves(std::stop_token stop) override;
    Refusals reassign(const Permit& permit, const std::map<TopicPartition, std::vector<int>>& targets,
                      std::stop_token stop) override;
    Refusals electLeaders(const Permit& permit, const std::vector<TopicPartition>& places,
                          std::stop_token stop) override;
    std::map<ThrottleKey, Result<ThrottleValue>> readThrottles(const std::vector<ThrottleKey>& keys,
                                                               std::stop_token stop) override;
    std::map<ThrottleKey, Error> setThrottles(const Permit& permit, const std::map<ThrottleKey, ThrottleValue>& values,
                                              std::stop_token stop) override;
    LogDirs readLogDirs(const Metadata& part, bool everyTopic, std::stop_token stop) override;
    std::vector<Result<std::int64_t>> readNewestTimestamps(const std::vector<Topic>& topics,
                                                           std::stop_token stop) override;

private:
    [[nodiscard]] std::optional<Error> downError(const ThrottleKey& key) const;

    const QString m_id;
    mutable std::mutex m_stateMutex;
    State m_state;
};

} // namespace topicscope::test
