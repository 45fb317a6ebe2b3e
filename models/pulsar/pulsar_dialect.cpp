#include "models/pulsar/pulsar_dialect.h"

namespace topicscope::pulsar {

namespace {

class PulsarDialect : public Dialect {
public:
    [[nodiscard]] QString text(Phrase phrase) const override
    {
        switch (phrase) {
        case Phrase::GroupsPage:
        case Phrase::GroupsHeading:
        case Phrase::GroupsOfTopic:
            return "Subscriptions";
        case Phrase::GroupFilterHint:
            return "Filter by subscription or topic";
        case Phrase::NoGroups:
            return "The cluster has no subscriptions.";
        case Phrase::GroupsNotListed:
            return "The subscriptions could not be listed.";
        case Phrase::SearchingGroups:
            return "Looking through the subscriptions…";
        case Phrase::NoGroupOnTopic:
            return "This topic has no subscriptions.";
        case Phrase::Members:
            return "Consumers";
        case Phrase::NoMembers:
            return "The subscription has no consumers.";
        case Phrase::NoCommits:
            return "No partition has reported a cursor for this subscription.";
        case Phrase::Lag:
            return "Backlog";
        case Phrase::LagUnit:
            return "Entries";
        case Phrase::IncompleteLag:
            return "Backlog, incomplete";
        case Phrase::IncompleteLagNote:
            return "The total backlog is incomplete: it leaves out %1.";
        case Phrase::NothingIsReading:
            return "Nothing is reading: the subscription has no consumers.";
        case Phrase::MemberHoldsLag:
            return "The consumer …%1 has %2.";
        case Phrase::StuckWithLag:
            return "The partition's backlog is %1, and the cursor is not advancing.";
        case Phrase::StuckWithoutCommit:
            return "Messages are arriving in the partition, but the subscription is not acknowledging them.";
        case Phrase::ResetGroup:
            return "Reset cursor";
        case Phrase::ResetGroupAction:
            return "Reset subscription %1";
        case Phrase::OneOffset:
            return "1 entry";
        case Phrase::ManyOffsets:
            return "%1 entries";
        case Phrase::NoCommitMoves:
            return "No cursor would move.";
        case Phrase::FirstCommits:
            return "%1 would get a cursor for the first time.";
        case Phrase::DeleteGroup:
            return "Delete subscription…";
        case Phrase::GroupDeletionEffect:
            return "A deleted subscription loses its cursors. Messages that no other subscription needs are deleted "
                   "too, unless the retention policy keeps them.";
        case Phrase::DeleteGroupAction:
            return "Delete subscription %1";
        case Phrase::GroupDeleted:
            return "Deleted subscription %1.";
        case Phrase::TopicConfigs:
            return "Policies";
        case Phrase::InheritedConfig:
            return "inherited";
        case Phrase::AfterGrowth:
            return "Clients use the new partitions once they discover them, by default within a minute.";
        case Phrase::RateSource:
            return "Messages per second, from each partition's counter";
        case Phrase::ByteRateSource:
            return "Bytes per second as the producers wrote them, after batching and any compression.";
        case Phrase::LeaderSilent:
            return "The partition's owner broker does not answer.";
        case Phrase::NoLeader:
            return "The partition has no owner broker.";
        case Phrase::LeadersMayBeStale:
            return "The owners shown may be out of date.";
        case Phrase::MissingReadings:
            return "counters unknown for %1";
        case Phrase::NoReadings:
            return "No broker returned counters for its partitions.";
        case Phrase::Position:
            return "Message id";
        case Phrase::Header:
            return "Property";
        case Phrase::Headers:
            return "Properties";
        case Phrase::AddHeader:
            return "Add a property";
        case Phrase::SearchHint:
            return "Search keys, values and properties";
        case Phrase::BrokerReplacesTimestamps:
            return "Pulsar sets a message's publish time when it is sent, so the file's timestamps are not kept.";
        case Phrase::OffsetOutsideLog:
            return "Entry %1 is out of range in %2, so the nearest valid position was used.";
        }
        return {};
    }

    [[nodiscard]] std::vector<ColumnChoice> columns(TableKind table) const override
    {
        const QString consumedTip = "Messages delivered per second, over the last 30 seconds.";
        const QString producedTip = "Messages written per second, over the last 30 seconds.";
        const QString entriesTip = "Entries that are not acknowledged. An entry may be a batch of messages.";
        switch (table) {
        case TableKind::Brokers:
            return {{Field::Id, "Id"},
                    {Field::Address, "Address"},
                    {Field::Leaders, "Partitions"},
                    {Field::Rate, "msg/s", "The total message rate of the partitions that this broker owns."},
                    {Field::ByteRate, "Bytes/s"},
                    {Field::Storage, "Storage",
                     "The total size of the partitions that this broker owns. Bookies hold the data."}};
        case TableKind::HotPartitions:
            return {{Field::Topic, "Topic"},
                    {Field::Partition, "Partition"},
                    {Field::Leader, "Owner"},
                    {Field::Rate, "msg/s"},
                    {Field::Share, "% of topic", "The partition's share of its topic's message rate."}};
        case TableKind::Topics:
            return {{Field::Topic, "Topic"},     {Field::Partitions, "Partitions"},
                    {Field::Storage, "Storage"}, {Field::Backlog, "Backlog entries"},
                    {Field::Rate, "msg/s"},      {Field::Trend, "Last minute"},
                    {Field::Skew, "Skew"},       {Field::ByteRate, "Bytes/s"}};
        case TableKind::Partitions:
            return {{Field::Partition, "Partition"},
                    {Field::Owner, "Owner broker"},
                    {Field::Rate, "msg/s"},
                    {Field::Share, "Share"},
                    {Field::ByteRate, "Bytes/s"},
                    {Field::Storage, "Storage"},
                    {Field::Backlog, "Backlog entries"},
                    {Field::State, "State"}};
        case TableKind::Groups:
            return {{Field::Name, "Subscription"},
                    {Field::State, "State"},
                    {Field::Protocol, "Type",
                     "The consumers set the subscription type, so an idle subscription may have none."},
                    {Field::Members, "Consumers"},
                    {Field::Topic, "Topic"},
                    {Field::Lag, "Backlog entries", entriesTip},
                    {Field::LagTime, "Behind", "The age of the oldest unacknowledged message."},
                    {Field::ConsumeRate, "Consumed/s", consumedTip},
                    {Field::ProduceRate, "Produced/s", producedTip},
                    {Field::Outlook, "Status",
                     "Whether and when the subscription will catch up, at the current consume and produce rates."}};
        case TableKind::Lags:
            return {{Field::Partition, "Partition"},
                    {Field::Cursor, "Cursor",
                     "The cursor's position, as ledger:entry. Everything up to this entry is acknowledged."},
                    {Field::Lag, "Backlog entries", entriesTip},
                    {Field::LagTime, "Behind", "The age of the oldest unacknowledged message."},
                    {Field::ConsumeRate, "Consumed/s", consumedTip},
                    {Field::ProduceRate, "Produced/s", producedTip},
                    {Field::Member, "Consumer"}};
        case TableKind::Members:
            return {{Field::Member, "Consumer"},
                    {Field::Unacknowledged, "Unacknowledged",
                     "Messages that the consumer was sent and has not acknowledged. The broker tracks them for Shared "
                     "and Key_Shared subscriptions."},
                    {Field::Partitions, "Partitions"},
                    {Field::HashRanges, "Key hash ranges",
                     "For Key_Shared: the consumer's share of the 65,536 key hashes. The tooltip lists the ranges."}};
        case TableKind::Reset:
            return {{Field::Partition, "Partition"},
                    {Field::LagBefore, "Backlog now", entriesTip},
                    {Field::LagAfter, "New backlog", entriesTip},
                    {Field::LagReadBack, "Read back", "The backlog, as read from the broker after the reset."},
                    {Field::Note, "Note"}};
        }
        return {};
    }

    [[nodiscard]] ProducerTraits producers() const override
    {
        return {.client = "the broker's Java client",
                .defaultPartitioner = "pulsar-java",
                .senderTime = ProducerTraits::SenderTime::EventTime,
                .optionNames = {{"linger.ms", "batchingMaxPublishDelay"},
                                {"batch.num.messages", "batchingMaxMessages"},
                                {"compression.type", "compressionType"}},
                .optionDefaults = {{"linger.ms", "1"}, {"batch.num.messages", "1000"}},
                .unusedOptions = {"batch.size", "acks", "enable.idempotence"},
                .labPartitioners = {"pulsar-java", "pulsar-murmur3", "pulsar-python"},
                .labReaders = "pulsar-failover",
                .namedInBatches = false,
                .javaProducer = false};
    }
};

} // namespace

const Dialect& dialect()
{
    static const PulsarDialect instance;
    return instance;
}

} // namespace topicscope::pulsar
