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
            return "No group has a commit on this topic, or a member that reads it.";
        case Phrase::Members:
            return "Members";
        case Phrase::NoMembers:
            return "The group has no members.";
        case Phrase::NoCommits:
            return "The group has no commits and no assignment.";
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
        case Phrase::ResetGroup:
            return "Reset offsets";
        case Phrase::ResetGroupAction:
            return "Reset group %1";
        case Phrase::OneOffset:
            return "1 offset";
        case Phrase::ManyOffsets:
            return "%1 offsets";
        case Phrase::NoCommitMoves:
            return "No commit would move.";
        case Phrase::FirstCommits:
            return "%1 would get a first commit.";
        case Phrase::DeleteGroup:
            return "Delete group…";
        case Phrase::GroupDeletionEffect:
            return "Its commits on every topic are lost. A consumer that joins it later starts where its "
                   "auto.offset.reset says. No records are deleted.";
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
            return "End offsets gained a second, transaction markers and aborted records included";
        case Phrase::ByteRateSource:
            return "An estimate: the records written a second, times the bytes that each has added to the log.";
        case Phrase::LeaderSilent:
            return "Its leader does not answer.";
        case Phrase::NoLeader:
            return "It has no leader.";
        case Phrase::LeadersMayBeStale:
            return "The cluster has not elected other leaders, so the leaders and ISR shown may be out of date.";
        case Phrase::MissingReadings:
            return "no offset from %1";
        case Phrase::NoReadings:
            return "No partition's leader gave its end offset.";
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
            return "Offset %1 lies outside the log of %2, so the nearest end was taken.";
        }
        return {};
    }

    [[nodiscard]] std::vector<ColumnChoice> columns(TableKind table) const override
    {
        const QString consumedTip = "Offsets committed a second, over the last half minute.";
        const QString producedTip = "Offsets written a second, over the last half minute.";
        switch (table) {
        case TableKind::Brokers:
            return {{Field::Id, "Id"},
                    {Field::Address, "Address"},
                    {Field::Rack, "Rack"},
                    {Field::Leaders, "Leaders"},
                    {Field::Replicas, "Replicas"},
                    {Field::Rate, "Leader msg/s", "The rate of the partitions whose leader this broker is."},
                    {Field::ByteRate, "Est. bytes/s"},
                    {Field::Storage, "Size", "Of all the replicas that the broker holds."},
                    {Field::FreeSpace, "Disk free"},
                    {Field::TimeUntilFull, "Full in"}};
        case TableKind::HotPartitions:
            return {{Field::Topic, "Topic"},
                    {Field::Partition, "Partition"},
                    {Field::Leader, "Leader"},
                    {Field::Rate, "msg/s"},
                    {Field::Share, "Of topic", "Its share of its topic's rate."}};
        case TableKind::Topics:
            return {{Field::Topic, "Topic", {}, -14},
                    {Field::Partitions, "Partitions", {}, 9},
                    {Field::ReplicationFactor, "RF", "The replication factor.", 5},
                    {Field::Health, "Health", "The state of its worst partitions."},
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
                    {Field::Replicas, "Replicas", "The first is the preferred leader.", 10},
                    {Field::Isr, "ISR", "The replicas that are in sync.", 7},
                    {Field::Start, "Start", "The offset of the oldest record kept.", 11},
                    {Field::LocalStart, "Local start",
                     "The first offset on the leader's disk. Those before it are in tiered storage.", 12},
                    {Field::End, "End", "The offset that the next record will get."},
                    {Field::Span, "Offset span",
                     "End minus start. It is not a count of records: compaction leaves holes, and transaction markers "
                     "take offsets."},
                    {Field::Rate, "msg/s", {}, 8},
                    {Field::Share, "Share"},
                    {Field::ByteRate, "Est. bytes/s"},
                    {Field::Storage, "Size"},
                    {Field::State, "State"}};
        case TableKind::Groups:
            return {{Field::Name, "Group"},
                    {Field::State, "State"},
                    {Field::Protocol, "Protocol",
                     "With classic, the members assign partitions. With consumer, the broker does."},
                    {Field::Members, "Members"},
                    {Field::Topic, "Topics"},
                    {Field::Lag, "Lag", "Offsets between the commits and the ends."},
                    {Field::LagTime, "Behind", "The age of the oldest unread record."},
                    {Field::ConsumeRate, "Consumed/s", consumedTip},
                    {Field::ProduceRate, "Produced/s", producedTip},
                    {Field::Outlook, "Status", "Whether and when the lag will be gone, at these two rates."}};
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
            return {{Field::Topic, "Topic"},
                    {Field::Partition, "Partition"},
                    {Field::OffsetBefore, "Before"},
                    {Field::OffsetAfter, "New"},
                    {Field::LagAfter, "New lag"},
                    {Field::OffsetReadBack, "Read back", "What the broker holds after the reset."},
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
