#pragma once

#include "models/cluster/gated_cluster.h"
#include "models/copy/copy_progress.h"
#include "models/messages/scanner.h"

namespace topicscope {

namespace limits {
/// A copy accounts for its records at least this often, which bounds what is in doubt if the program is killed.
constexpr size_t unsettledRecords = 500'000;
/// The topics that one redrive sends to, and its groups of one exception and one topic.
constexpr size_t redriveTopics = 50;
constexpr size_t redriveGroups = 1000;
} // namespace limits

/// The source or the destination of a copy.
struct CopyEnd {
    GatedCluster cluster;
    /// Null if the connection has no schema registry.
    std::shared_ptr<SchemaRegistry> registry;
    /// Tells one cluster from another when a copy is resumed, and names the source in the activity log.
    QString servers;
};

/// The dead letters of one exception and one original topic.
struct LetterGroup {
    QString exception;
    QString topic;

    bool operator<(const LetterGroup& other) const
    {
        return std::tie(exception, topic) < std::tie(other.exception, other.topic);
    }
};

struct CopyRequest {
    CopyEnd source;
    CopyEnd destination;
    /// Which records to read. It must not follow the log.
    ScanRequest scan;
    /// If there are any, these are sent in place of a read.
    std::vector<std::shared_ptr<const Record>> records;

    /// Without a topic, each dead letter goes back to its original topic and partition, without the framework's
    /// headers. Other records are left out.
    QString topic;
    /// For that: if there are any, only these groups. An empty topic in one stands for all, and its
    /// exception may then lack the package.
    std::set<LetterGroup> letterGroups;

    bool keepPartitions = false;
    /// Null for the usual one of the destination's clients.
    const Partitioner* partitioner = nullptr;
    bool newTimestamps = false;
    /// A name that ends in * stands for all that start like it.
    QStringList droppedHeaders;
    /// Registers each schema with the destination's registry, and writes its id there into the records.
    bool translateSchemaIds = false;
    /// Otherwise the copy stops at a record that the destination would refuse.
    bool skipRefused = false;
    /// Goes on where an earlier copy of the same records to the same place stopped.
    bool resume = false;
    /// From a preview, so that the copy leaves out what has arrived since.
    std::optional<CopyProgress> previewedRanges;

    [[nodiscard]] bool isRedrive() const { return topic.isEmpty(); }
    /// Such as "Copy orders to orders-replay".
    [[nodiscard]] QString title() const;
    /// "the same partition", "the original partition" or a partitioner's id.
    [[nodiscard]] QString placement() const;
    /// Such as "new timestamps, without trace-id".
    [[nodiscard]] QString alterations() const;
    /// Where this copy's progress is kept until it is through.
    [[nodiscard]] QString journalPath() const;
};

struct CopyStatus {
    /// Nothing was sent.
    bool dryRun = false;
    bool ended = false;
    /// For a dry run: there may be more records than it looked at.
    bool sampled = false;
    bool resumed = false;
    /// The records that this run chose, including those that it could not send.
    std::int64_t records = 0;
    std::int64_t refused = 0;
    /// Of all producers together.
    ProducerReport report;
    ScanStatus scan;
    /// The progress before anything was tried. Absent for a resumed copy, and for chosen records.
    std::optional<CopyProgress> ranges;
    /// Filled in when the run ends.
    CopyProgress progress;
    /// What an earlier copy of the same records left to do, if this run does not resume it.
    std::optional<CopyProgress> earlier;

    /// For a resumed copy: the gaps of its earlier runs.
    QStringList earlierGaps;

    /// The first few records as they would be sent, each under its new topic and partition.
    std::vector<Record> preview;
    std::map<LetterGroup, std::int64_t> letterGroups;
    /// The first few of the refused records, a line each with its place and the cause.
    QStringList refusals;
    /// What the destination's registry would make of the schema ids.
    QStringList schemaWarnings;
    bool canTranslate = false;
    QStringList notes;
    /// Why the run ended early, other than by a stop, a refusal or a failed delivery.
    std::optional<Error> error;

    [[nodiscard]] std::int64_t failed() const { return dryRun ? refused : records - report.delivered; }
    /// Whether every chosen record has been delivered, or in a dry run would be.
    [[nodiscard]] bool complete() const;
    [[nodiscard]] bool resumable() const { return !dryRun && progress.resumable(); }
    [[nodiscard]] QString summary() const;
    /// The causes, where the copy stopped, the possible duplicates, the warnings and the notes, a line each.
    [[nodiscard]] QStringList details(qsizetype mostPartitions = 4) const;
};

using CopyListener = std::function<void(const CopyStatus&)>;

/// Reads and checks up to `mostRecords` of the records, and changes nothing. Blocks.
Result<CopyStatus> previewCopy(const CopyRequest& request, std::int64_t mostRecords, const CopyListener& listener,
                               const std::stop_token& stop);
/// Sends each partition's records in the order of the log, until they end, one fails or a stop is requested. An error
/// means that nothing was sent. Blocks.
Result<CopyStatus> runCopy(const CopyRequest& request, const CopyListener& listener, const std::stop_token& stop);

} // namespace topicscope
