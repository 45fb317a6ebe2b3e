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
            return "%1 would get a first cursor.";
        case Phrase::DeleteGroup:
            return "Delete subscription…";
        case Phrase::GroupDeletionEffect:
            return "Its cursors are lost, and so are the messages that only it was keeping, unless retention holds "
                   "them.";
        case Phrase::DeleteGroupAction:
            return "Delete subscription %1";
        case Phrase::GroupDeleted:
            return "Deleted subscription %1.";
        case Phrase::TopicConfigs:
            return "Policies";
        case Phrase::InheritedConfig:
            return "inherited";
        case Phrase::AfterGrowth:
            return "Clients use the new partitions once they look for them, by default within a minute.";
        case Phrase::RateSource:
            return "Messages a second, from each partition's counter";
        case Phrase::ByteRateSource:
            return "As written: batched, and compressed if the producer compresses.";
        case Phrase::LeaderSilent:
            return "Its owner does not answer.";
        case Phrase::NoLeader:
            return "It has no owner.";
        case Phrase::LeadersMayBeStale:
            return "The owners shown may be out of date.";
        case Phrase::MissingReadings:
            return "no counter from %1";
        case Phrase::NoReadings:
            return "No partition's owner gave its counters.";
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
            return "Pulsar stamps a message as it is sent, so the file's timestamps are not kept.";
        case Phrase::OffsetOutsideLog:
            return "Entry %1 lies outside the log of %2, so the nearest end was taken.";
        }
        return {};
    }

    [[nodiscard]] std::vector<ColumnChoice> columns(TableKind table) const override
    {
        const QString consumedTip = "Messages delivered a second, over the last half minute.";
        const QString producedTip = "Messages written a second, over the last half minute.";
        const QString entriesTip = "Entries that are not acknowledged. An entry may be a batch of messages.";
        switch (table) {
        case TableKind::Brokers:
            return {{Field::Id, "Id"},
                    {Field::Address, "Address"},
                    {Field::Leaders, "Partitions"},
                    {Field::Rate, "msg/s", "The rate of the partitions that this broker owns."},
                    {Field::ByteRate, "Bytes/s"},
                    {Field::Storage, "Storage", "Of the partitions that this broker owns. Bookies hold the data."}};
        case TableKind::HotPartitions:
            return {{Field::Topic, "Topic"},
                    {Field::Partition, "Partition"},
                    {Field::Leader, "Owner"},
                    {Field::Rate, "msg/s"},
                    {Field::Share, "Of topic", "Its share of its topic's rate."}};
        case TableKind::Topics:
            return {{Field::Topic, "Topic"},     {Field::Partitions, "Partitions"},
                    {Field::Storage, "Storage"}, {Field::Backlog, "Backlog entries"},
                    {Field::Rate, "msg/s"},      {Field::Trend, "Last minute"},
                    {Field::Skew, "Skew"},       {Field::ByteRate, "Bytes/s"}};
        case TableKind::Partitions:
            return {{Field::Partition, "Partition"}, {Field::Owner, "Owner broker"}, {Field::Rate, "msg/s"},
                    {Field::Share, "Share"},         {Field::ByteRate, "Bytes/s"},   {Field::Storage, "Storage"},
                    {Field::Backlog, "Backlog entries"},     {Field::State, "State"}};
        case TableKind::Groups:
            return {{Field::Name, "Subscription"},
                    {Field::State, "State"},
                    {Field::Protocol, "Type", "Its consumers set the type, so an idle subscription may have none."},
                    {Field::Members, "Consumers"},
                    {Field::Topic, "Topic"},
                    {Field::Lag, "Backlog entries", entriesTip},
                    {Field::LagTime, "Behind", "The age of the oldest unacknowledged message."},
                    {Field::ConsumeRate, "Consumed/s", consumedTip},
                    {Field::ProduceRate, "Produced/s", producedTip},
                    {Field::Outlook, "Status", "Whether and when the backlog will be gone, at these two rates."}};
        case TableKind::Lags:
            return {{Field::Partition, "Partition"},
                    {Field::Cursor, "Cursor", "As ledger:entry. Everything up to this entry is acknowledged."},
                    {Field::Lag, "Backlog entries", entriesTip},
                    {Field::LagTime, "Behind", "The age of the oldest unacknowledged message."},
                    {Field::ConsumeRate, "Consumed/s", consumedTip},
                    {Field::ProduceRate, "Produced/s", producedTip},
                    {Field::Member, "Consumer"}};
        case TableKind::Members:
            return {{Field::Member, "Consumer"},
                    {Field::Unacknowledged, "Unacknowledged",
                     "Messages that the consumer was sent and has not acknowledged. The broker tracks them for Shared "
                     "and Key_Shared."},
                    {Field::Partitions, "Partitions"},
                    {Field::HashRanges, "Key hash ranges",
                     "For Key_Shared: the consumer's share of the 65,536 key hashes. The tooltip lists the ranges."}};
        case TableKind::Reset:
            return {{Field::Partition, "Partition"},
                    {Field::LagBefore, "Backlog now", entriesTip},
                    {Field::LagAfter, "New backlog", entriesTip},
                    {Field::LagReadBack, "Read back", "The backlog that the broker holds after the reset."},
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
