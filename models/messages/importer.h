#pragma once

#include "models/formats/codec.h"
#include "models/messages/record_file.h"
#include "models/messages/sending.h"

namespace topicscope {

struct ImportRequest {
    RecordFile file;
    QString topic;
    /// Used unless `partition` or `keepPartitions` is set.
    const Partitioner* partitioner = nullptr;
    std::optional<int> partition;
    bool keepPartitions = false;
    bool newTimestamps = false;
    /// Records a second.
    std::optional<int> rate;
    /// How the file's text is encoded. With Format::Auto, the text is sent unchanged, unless the brokers keep a schema
    /// for the topic.
    TopicFormats formats;
    std::shared_ptr<SchemaRegistry> registry;
};

struct ImportStatus {
    bool checking = true;
    /// True if the records were sent as they were read, without a check of them all.
    bool streamed = false;
    /// Progress of the current pass (checking or sending), from 0 to 1.
    double progress = 0;
    std::int64_t records = 0;
    /// The first few records, each with the partition that it would go to.
    std::vector<Draft> preview;
    QStringList notes;
    /// Why the topic's readers could not decode some of the records. Empty if they could.
    QString objection;
    std::int64_t sent = 0;
    ProducerReport report;
    /// Why sending ended early, other than by a stop or a failed delivery.
    std::optional<Error> error;

    [[nodiscard]] bool complete() const { return report.delivered == records && !(streamed && error); }
    /// The records without an acknowledgement. A stream goes on past a record that it cannot send, so that counts too.
    [[nodiscard]] std::int64_t failed() const { return report.failed() + (streamed ? records - sent : 0); }
    /// Says how many records were delivered.
    [[nodiscard]] QString summary() const;
    /// Explains the undelivered records, with a line for each cause.
    [[nodiscard]] QStringList shortfall() const;
};

using ImportListener = std::function<void(const ImportStatus&)>;

/// Reads the whole file, and sends nothing. Blocks.
Result<ImportStatus> checkImport(const GatedCluster& cluster, const ImportRequest& request,
                                 const ImportListener& listener, const std::stop_token& stop);
/// Checks the file, then sends it until it ends, a delivery fails or a stop is requested. An error means that nothing
/// was sent. Blocks.
Result<ImportStatus> runImport(const GatedCluster& cluster, const ImportRequest& request,
                               const ImportListener& listener, const std::stop_token& stop);

} // namespace topicscope
