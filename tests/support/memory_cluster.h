#pragma once

#include "models/workspace/connection.h"

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace topicscope::test {

/// A cluster in memory, with one broker, for testing logic and injecting faults. It speaks Kafka's dialect, and has no
/// ACLs. Thread-safe.
class MemoryCluster : public Cluster,
                      public TopicAdmin,
                      public TopicConfigReader,
                      public ConfigEditor,
                      public RecordDeletion,
                      public GroupAdmin,
                      public std::enable_shared_from_this<MemoryCluster> {
public:
    enum class Call {
        Metadata,
        Sweep,
        Retarget,
        Read,
        ReadConfigs,
        SetConfig,
        CreateTopic,
        GrowTopic,
        DeleteTopic,
        DeleteRecords,
        Send,
        ListGroups,
        DescribeGroups,
        ReadCommits,
        CommitPartition,
        DeleteGroup,
        OpenReader
    };
    /// Runs at the start of a call, on the caller's thread. Its error becomes the call's.
    using Fault = std::function<Result<>(const std::stop_token&)>;

    /// Waits on the program's clock, as for a broker that never answers.
    static Fault timingOut(Clock::duration after);

    /// An empty fault heals the call.
    void inject(Call call, Fault fault);
    [[nodiscard]] int count(Call call) const;

    /// While set, each sweep repeats the previous one's readings, as for topics that await their turn on Pulsar.
    void holdReadings(bool held) { m_holdReadings = held; }

    /// Creates the topic, or adds partitions up to that count.
    void addTopic(const QString& name, int partitions);
    void append(const QString& topic, int partition, int records);
    /// Appends one record for each timestamp.
    void appendStamped(const QString& topic, int partition, const std::vector<std::int64_t>& timestamps);
    /// Stamps the records with the present time.
    void appendNow(const TopicPartition& place, int records);
    /// Without an offset, no transaction is open.
    void setStable(const TopicPartition& place, std::optional<std::int64_t> offset);
    [[nodiscard]] std::int64_t stableOf(const TopicPartition& place) const;
    void setMembers(const QString& group, std::vector<GroupMember> members);
    void dropCommit(const QString& group, const TopicPartition& place);
    /// Creates the group if need be.
    void setCommit(const QString& group, const TopicPartition& place, std::int64_t offset);
    /// While set, listings leave the group out and report no gap.
    void hideFromListings(const QString& group);
    void editTopic(const QString& name, const std::function<void(Topic&)>& edit);
    [[nodiscard]] QStringList topicNames() const;
    [[nodiscard]] std::int64_t endOf(const TopicPartition& place) const;
    [[nodiscard]] std::int64_t commitOf(const QString& group, const TopicPartition& place) const;

    /// With a gate that writes to the log.
    Connection connect(const ActivityLog& log, bool readOnly = false);

    [[nodiscard]] const Dialect& dialect() const override;
    Result<Metadata> metadata(Detail detail, std::stop_token stop) override;
    std::unique_ptr<OffsetReader> offsetReader(const Metadata& metadata, LogPosition position) override;
    void pollFirst(const QString& /*topic*/) override {}
    Result<std::unique_ptr<RecordReader>> committedReader() override;
    [[nodiscard]] Result<> checkSendable(const OutgoingRecord& /*record*/) const override { return {}; }
    Result<std::unique_ptr<Producer>> producer(const Permit& permit, const QString& topic,
                                               const ProducerSettings& settings, std::stop_token stop) override;

    TopicAdmin* topicAdmin() override { return this; }
    TopicConfigReader* topicConfigReader() override { return this; }
    ConfigEditor* topicConfigEditor() override { return this; }
    RecordDeletion* recordDeletion() override { return this; }
    GroupAdmin* groups() override { return this; }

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
    Result<std::int64_t> deleteRecords(const Permit& permit, const TopicPartition& place, std::int64_t before,
                                       std::stop_token stop) override;
    [[nodiscard]] GroupKind kind() const override { return GroupKind::ConsumerGroup; }
    Result<GroupList> list(std::stop_token stop) override;
    std::vector<Result<Group>> describe(const QStringList& groups, std::stop_token stop) override;
    std::vector<Result<Commits>> commits(const QStringList& groups, std::stop_token stop) override;
    Result<Commits> commit(const Permit& permit, const QString& group,
                           const std::map<TopicPartition, std::int64_t>& offsets, std::stop_token stop) override;
    Result<> remove(const Permit& permit, const QString& group, std::stop_token stop) override;

private:
    class Offsets;
    class Reader;
    class Sender;

    /// A record's value is its offset as text, and its timestamp is its offset too, unless it was given one.
    struct Log {
        std::int64_t start = 0;
        std::int64_t end = 0;
        /// Each by its first offset: the offset after some records, and the timestamp that they share.
        QMap<std::int64_t, std::pair<std::int64_t, std::int64_t>> stamped;
        std::optional<std::int64_t> stable;

        [[nodiscard]] std::int64_t timestampAt(std::int64_t offset) const
        {
            const auto after = stamped.upperBound(offset);
            return after != stamped.begin() && offset < std::prev(after)->first ? std::prev(after)->second : offset;
        }
    };

    struct StoredTopic {
        Topic topic;
        std::vector<Log> logs;
        QMap<QString, QString> configs;
    };

    /// Counts the call and runs its fault.
    Result<> enter(Call call, const std::stop_token& stop);
    [[nodiscard]] Group groupOf(const QString& name);
    [[nodiscard]] Result<Log> logOf(const TopicPartition& place) const;
    /// Enters the call, and then changes the topic if it exists.
    Result<> change(Call call, const QString& topic, const std::stop_token& stop,
                    const std::function<void(StoredTopic&)>& edit);

    mutable std::recursive_mutex m_mutex;
    std::condition_variable_any m_changed;
    std::int64_t m_revision = 0;
    std::atomic<bool> m_holdReadings = false;
    std::map<QString, StoredTopic> m_topics;
    std::map<QString, Commits> m_groups;
    std::map<QString, std::vector<GroupMember>> m_members;
    QString m_unlistedGroup;
    std::map<Call, Fault> m_faults;
    std::map<Call, int> m_counts;
};

} // namespace topicscope::test
