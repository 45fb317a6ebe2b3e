#include "models/kafka/kafka_dialect.h"

namespace topicscope::kafka {

namespace {

class KafkaDialect : public Dialect {
public:
    [[nodiscard]] QString text(Phrase phrase) const override
    {
        switch (phrase) {
        case Phrase::GroupsPage:
            return "Groups";
        case Phrase::GroupsHeading:
            return "Consumer groups";
        case Phrase::GroupsOfTopic:
            return "Consumers";
        case Phrase::GroupFilterHint:
            return "Filter by group or topic";
        case Phrase::NoGroups:
            return "The cluster has no consumer groups.";
        case Phrase::GroupsNotListed:
            return "The groups could not be listed.";
        case Phrase::SearchingGroups:
            return "Looking through the groups…";
        case Phrase::NoGroupOnTopic:
            return "No consumer group is reading this topic or has committed offsets for it.";
        case Phrase::Members:
            return "Members";
        case Phrase::NoMembers:
            return "The group has no members.";
        case Phrase::NoCommits:
            return "The group has no committed offsets and no assigned partitions.";
        case Phrase::Lag:
            return "Lag";
        case Phrase::LagUnit:
            return "Offsets";
        case Phrase::IncompleteLag:
            return "Lag, incomplete";
        case Phrase::IncompleteLagNote:
            return "The total lag is incomplete: it leaves out %1.";
        case Phrase::NothingIsReading:
            return "Nothing is reading: the group has no members.";
        case Phrase::MemberHoldsLag:
            return "The member …%1 has %2.";
        case Phrase::StuckWithLag:
            return "The partition's lag is %1, and the committed offset is not advancing.";
        case Phrase::StuckWithoutCommit:
            return "Records are arriving in the partition, but the group is not committing them.";
        case Phrase::ResetGroup:
            return "Reset offsets";
        case Phrase::ResetGroupAction:
            return "Reset group %1";
        case Phrase::OneOffset:
            return "1 offset";
        case Phrase::ManyOffsets:
            return "%1 offsets";
        case Phrase::NoCommitMoves:
            return "No committed offset would change.";
        case Phrase::FirstCommits:
            return "%1 would get a committed offset for the first time.";
        case Phrase::DeleteGroup:
            return "Delete group…";
        case Phrase::GroupDeletionEffect:
            return "A deleted group loses its committed offsets on every topic. A consumer that joins the group later "
                   "starts from its auto.offset.reset position. No records are deleted.";
        case Phrase::DeleteGroupAction:
            return "Delete group %1";
        case Phrase::GroupDeleted:
            return "Deleted group %1.";
        case Phrase::TopicConfigs:
            return "Config";
        case Phrase::InheritedConfig:
            return "the broker";
        case Phrase::AfterGrowth:
            return "Producers use the new partitions once they refresh their metadata, by default within five minutes.";
        case Phrase::RateSource:
            return "How fast the end offsets grow, per second, including transaction markers and aborted records";
        case Phrase::ByteRateSource:
            return "An estimate: records written per second, multiplied by their average size in the log.";
        case Phrase::LeaderSilent:
            return "The partition's leader does not answer.";
        case Phrase::NoLeader:
            return "The partition has no leader.";
        case Phrase::LeadersMayBeStale:
            return "The cluster has not elected new leaders, so the leaders and ISR shown may be out of date.";
        case Phrase::MissingReadings:
            return "end offset unknown for %1";
        case Phrase::NoReadings:
            return "No partition leader returned an end offset.";
        case Phrase::Position:
            return "Offset";
        case Phrase::Header:
            return "Header";
        case Phrase::Headers:
            return "Headers";
        case Phrase::AddHeader:
            return "Add a header";
        case Phrase::SearchHint:
            return "Search keys, values and headers";
        case Phrase::BrokerReplacesTimestamps:
            return "The topic uses LogAppendTime, so the broker replaces the file's timestamps.";
        case Phrase::OffsetOutsideLog:
            return "Offset %1 is out of range in %2, so the nearest valid offset was used.";
        }
        return {};
    }

    [[nodiscard]] std::vector<ColumnChoice> columns(TableKind table) const override
    {
        const QString consumedTip = "How fast the committed offsets advance, per second, over the last 30 seconds.";
        const QString producedTip = "How fast the end offsets grow, per second, over the last 30 seconds.";
        switch (table) {
        case TableKind::Brokers:
            return {{Field::Id, "Id"},
                    {Field::Address, "Address"},
                    {Field::Rack, "Rack"},
                    {Field::Leaders, "Leaders"},
                    {Field::Replicas, "Replicas"},
                    {Field::Rate, "Leader msg/s", "The total message rate of the partitions that this broker leads."},
                    {Field::ByteRate, "Est. bytes/s"},
                    {Field::Storage, "Size", "The total size of all replicas on this broker."},
                    {Field::FreeSpace, "Disk free"},
                    {Field::TimeUntilFull, "Full in"}};
        case TableKind::HotPartitions:
            return {{Field::Topic, "Topic"},
                    {Field::Partition, "Partition"},
                    {Field::Leader, "Leader"},
                    {Field::Rate, "msg/s"},
                    {Field::Share, "% of topic", "The partition's share of its topic's message rate."}};
        case TableKind::Topics:
            return {{Field::Topic, "Topic", {}, -14},
                    {Field::Partitions, "Partitions", {}, 9},
                    {Field::ReplicationFactor, "RF", "The replication factor.", 5},
                    {Field::Health, "Health", "The state of the topic's least healthy partitions."},
                    {Field::Rate, "msg/s", {}, 9},
                    {Field::Skew, "Skew"},
                    {Field::ByteRate, "Est. bytes/s"},
                    {Field::Storage, "Size"},
                    {Field::LastWrite, "Last write"},
                    {Field::CleanupPolicy, "Cleanup"},
                    {Field::Retention, "Retention"},
                    {Field::Trend, "Last minute", {}, 12}};
        case TableKind::Partitions:
            return {{Field::Partition, "Partition"},
                    {Field::Leader, "Leader"},
                    {Field::Replicas, "Replicas", "The first replica is the preferred leader.", 10},
                    {Field::Isr, "ISR", "The replicas that are in sync.", 7},
                    {Field::Start, "Start", "The offset of the oldest record kept."},
                    {Field::LocalStart, "Local start",
                     "The first offset on the leader's disk. Earlier offsets are in tiered storage.", 12},
                    {Field::End, "End", "The offset that the next record will get."},
                    {Field::Span, "Offset span",
                     "End offset minus start offset. This is not a record count: compaction leaves gaps, and "
                     "transaction markers use offsets too."},
                    {Field::Rate, "msg/s", {}, 8},
                    {Field::Share, "Share"},
                    {Field::ByteRate, "Est. bytes/s"},
                    {Field::Storage, "Size"},
                    {Field::State, "State"}};
        case TableKind::Groups:
            return {{Field::Name, "Group"},
                    {Field::State, "State"},
                    {Field::Protocol, "Protocol",
                     "The group protocol. With 'classic', the members assign the partitions. With 'consumer', the "
                     "broker assigns them."},
                    {Field::Members, "Members"},
                    {Field::Topic, "Topics"},
                    {Field::Lag, "Lag", "End offset minus committed offset, summed over the group's partitions."},
                    {Field::LagTime, "Behind", "The age of the oldest unread record."},
                    {Field::ConsumeRate, "Consumed/s", consumedTip},
                    {Field::ProduceRate, "Produced/s", producedTip},
                    {Field::Outlook, "Status",
                     "Whether and when the group will catch up, at the current consume and produce rates."}};
        case TableKind::Lags:
            return {{Field::Topic, "Topic"},
                    {Field::Partition, "Partition"},
                    {Field::Committed, "Committed"},
                    {Field::End, "End"},
                    {Field::Lag, "Lag"},
                    {Field::LagTime, "Behind", "The age of the oldest unread record."},
                    {Field::ConsumeRate, "Consumed/s", consumedTip},
                    {Field::ProduceRate, "Produced/s", producedTip},
                    {Field::Member, "Member"}};
        case TableKind::Members:
            return {{Field::Member, "Member"},
                    {Field::Client, "Client"},
                    {Field::Host, "Host"},
                    {Field::Lag, "Lag"},
                    {Field::Assignment, "Assignment"}};
        case TableKind::Reset:
            return {
                {Field::Topic, "Topic"},
                {Field::Partition, "Partition"},
                {Field::OffsetBefore, "Before"},
                {Field::OffsetAfter, "New"},
                {Field::LagAfter, "New lag"},
                {Field::OffsetReadBack, "Read back", "The committed offset, as read from the broker after the reset."},
                {Field::Note, "Note"}};
        }
        return {};
    }

    [[nodiscard]] ProducerTraits producers() const override { return {}; }
};

} // namespace

const Dialect& dialect()
{
    static const KafkaDialect instance;
    return instance;
}

} // namespace topicscope::kafka
