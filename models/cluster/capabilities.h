#pragma once

#include <QMap>
#include <QStringList>

namespace topicscope {

/// A back end's own words. Pages are written in Kafka's, and pass their fixed texts through here.
struct Terms {
    /// Whole words and phrases in lower case, replaced in this order.
    QList<std::pair<QString, QString>> words;
    /// What sends the lab's records.
    QString producer = "librdkafka";
    QString rateSource = "End offsets gained a second, transaction markers and aborted records included";
    QString afterGrowth =
        "Producers use the new ones once they refresh their metadata, by default within five minutes.";
    QString groupDeletion = "Its commits on every topic are lost. A consumer that joins it later starts where its "
                            "auto.offset.reset says. No records are deleted.";
    QString brokerTimestamps = "The topic uses LogAppendTime, so the broker replaces the file's timestamps.";

    /// Keeps a capital. Give it no name or other text of the user's.
    [[nodiscard]] QString say(QString text) const;
};

/// What a back end can do. Pages hide the rest.
struct Capabilities {
    bool replicas = false;
    /// They can be changed, and not only read.
    bool topicConfigs = false;
    bool leaderElection = false;
    bool recordDeletion = false;
    bool brokerConfigs = false;
    bool acls = false;
    bool uncommittedReads = false;
    /// Topics lie in namespaces, and those belong to tenants.
    bool namespaces = false;
    /// Brokers count each partition's records and bytes, and tell its size and its backlog.
    bool counters = false;
    /// An offset is that of a whole batch, and only ours. People know a record by its id.
    bool messageIds = false;
    /// A group belongs to one topic, the broker counts its lag, and it can be reset while it is being read.
    bool subscriptions = false;
    /// A record's timestamp is always the time of sending.
    bool stampsRecords = false;
    QString defaultPartitioner = "java";
    /// What the lab begins with, where that differs from a new scenario.
    QStringList labPartitioners;
    QString labReaders;
    /// The lab's producer settings that have no counterpart.
    QStringList unusedProducerOptions;
    /// What limits every read.
    QStringList readingNotes;
    Terms terms;
};

} // namespace topicscope
