#pragma once

#include "app/cli/command.h"
#include "models/messages/scan_request.h"

namespace topicscope::cli {

/// The options that choose records by their topic, their range and a search, which consume and copy share.
struct ScanArguments {
    QString topic;
    QStringList include;
    QStringList exclude;
    QStringList partitions;
    bool fromBeginning = false;
    std::optional<ScanStart> offset;
    std::optional<int> newest;
    std::optional<QString> fromTime;
    std::optional<QString> toTime;
    bool scanToEnd = false;
    bool utc = false;
    bool exitAtEnd = false;
    std::optional<int> maxMessages;
    std::optional<int> isolation;
    QString contains;
    QString regex;
    bool ignoreCase = false;
    std::optional<QString> key;
    const Partitioner* partitioner = nullptr;
    QString header;
    QStringList conditions;
    bool unreadable = false;
    bool latestOfEachKey = false;
    FormatArguments formats;

    /// A command that `tails` starts at the end and reads uncommitted records, unless it is told otherwise, as Kafka's
    /// console consumer does. Any other reads the committed records from the beginning to the present end.
    void declare(Options& options, bool tails);
    /// The caller must fill in the registry, and the topic's full name.
    [[nodiscard]] Result<ScanRequest> request(bool tails) const;
};

} // namespace topicscope::cli
