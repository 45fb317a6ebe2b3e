#pragma once

#include <QMap>
#include <QStringList>

#include <optional>
#include <vector>

namespace topicscope {

/// A text that differs between back ends. A phrase with arguments has a comment that lists them.
enum class Phrase {
    // Groups
    GroupsPage,
    GroupsHeading,
    GroupsOfTopic,
    GroupFilterHint,
    NoGroups,
    GroupsNotListed,
    SearchingGroups,
    NoGroupOnTopic,
    Members,
    NoMembers,
    NoCommits,
    Lag,
    LagUnit,
    IncompleteLag,
    /// %1 is a count of partitions, with its noun.
    IncompleteLagNote,
    NothingIsReading,
    /// %1 is the end of a member's id, and %2 its share of the lag.
    MemberHoldsLag,
    /// %1 is the partition's lag.
    StuckWithLag,
    StuckWithoutCommit,

    // Changing a group
    ResetGroup,
    /// %1 is the group.
    ResetGroupAction,
    OneOffset,
    /// %1 is the count.
    ManyOffsets,
    NoCommitMoves,
    /// %1 is a count of partitions, with its noun.
    FirstCommits,
    DeleteGroup,
    GroupDeletionEffect,
    /// %1 is the group.
    DeleteGroupAction,
    /// %1 is the group.
    GroupDeleted,

    // Topics and rates
    TopicConfigs,
    InheritedConfig,
    AfterGrowth,
    RateSource,
    ByteRateSource,
    LeaderSilent,
    NoLeader,
    LeadersMayBeStale,
    /// %1 is a count of partitions, with its noun.
    MissingReadings,
    NoReadings,

    // Records
    Position,
    Header,
    Headers,
    AddHeader,
    SearchHint,
    BrokerReplacesTimestamps,
    /// %1 is the offset, and %2 a count of partitions with its noun.
    OffsetOutsideLog,
};

/// A table whose columns differ between back ends.
enum class TableKind { Brokers, HotPartitions, Topics, Partitions, Groups, Lags, Members, Reset };

/// What a column shows. Each table supports a subset of the fields.
enum class Field {
    Name,
    Id,
    Address,
    Rack,
    Host,
    Client,
    Topic,
    Partition,
    Partitions,
    Leader,
    Owner,
    Leaders,
    Replicas,
    ReplicationFactor,
    Isr,
    Health,
    State,
    Start,
    LocalStart,
    End,
    Span,
    Rate,
    ByteRate,
    Trend,
    Share,
    Skew,
    Storage,
    FreeSpace,
    TimeUntilFull,
    CleanupPolicy,
    Retention,
    LastWrite,
    Backlog,
    Protocol,
    Member,
    Members,
    Committed,
    Cursor,
    Lag,
    LagTime,
    ConsumeRate,
    ProduceRate,
    Outlook,
    Assignment,
    Unacknowledged,
    HashRanges,
    OffsetBefore,
    OffsetAfter,
    OffsetReadBack,
    LagBefore,
    LagAfter,
    LagReadBack,
    Note,
};

struct ColumnChoice {
    Field field;
    QString title;
    QString tip;
    /// Replaces the table's own width for the column, unless it is 0.
    int width = 0;
};

/// How a back end's own producer behaves.
struct ProducerTraits {
    /// Which of a record's times the sender can set.
    enum class SenderTime { Timestamp, EventTime };

    /// The client that sends the lab's records.
    QString client = "librdkafka";
    QString defaultPartitioner = "java";
    SenderTime senderTime = SenderTime::Timestamp;
    /// The producer's own name for each of the lab's settings that it names differently.
    QMap<QString, QString> optionNames;
    /// The producer's own default for each of the lab's settings where that differs from librdkafka's.
    QMap<QString, QString> optionDefaults;
    /// The lab's settings that this producer lacks.
    QStringList unusedOptions;
    /// The partitioners and the reader rule that the lab starts with. Empty to use a new scenario's defaults.
    QStringList labPartitioners;
    QString labReaders;
    /// Whether the stored batches name their producers.
    bool namedInBatches = true;
    /// Whether Kafka's Java producer can send the lab's records.
    bool javaProducer = true;
};

/// A back end's own texts, columns and defaults. No call blocks.
class Dialect {
public:
    virtual ~Dialect() = default;

    [[nodiscard]] virtual QString text(Phrase phrase) const = 0;
    /// Returns the table's columns, from left to right.
    [[nodiscard]] virtual std::vector<ColumnChoice> columns(TableKind table) const = 0;
    [[nodiscard]] virtual ProducerTraits producers() const = 0;
};

} // namespace topicscope
