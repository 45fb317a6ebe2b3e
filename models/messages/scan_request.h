#pragma once

#include "models/base/time_text.h"
#include "models/cluster/metadata.h"
#include "models/cluster/reader.h"
#include "models/messages/matcher.h"
#include "models/routing/partitioner.h"

class QRegularExpression;

namespace topicscope {

namespace limits {
constexpr int newestRecords = 1'000'000;
constexpr int scannedPartitions = 20'000;
} // namespace limits

/// Selects a topic by `name`, or all topics whose whole name matches the regular expression `include` and not
/// `exclude`.
struct TopicChoice {
    QString name;
    QString include;
    QString exclude;

    /// Patterns leave internal topics out.
    [[nodiscard]] Result<std::vector<Topic>> select(const Metadata& metadata) const;
};

/// Matches the pattern against the topic's full name or its short name.
bool matchesTopic(const QRegularExpression& pattern, const QString& topic);
/// Joins a comma-separated list of regular expressions into a single alternation.
QString anyOfList(QString list);

struct ScanStart {
    enum class Kind { Beginning, Newest, Offset, Time, End };

    Kind kind = Kind::Beginning;
    /// A count of records, an offset, or milliseconds since the epoch.
    std::int64_t value = 0;
    /// A message id to start from, instead of an offset.
    std::optional<MessageId> id;
};

struct ScanRequest {
    TopicChoice topics;
    /// Empty means all partitions.
    QList<int> partitions;
    ScanStart start;
    /// Whether to keep reading as records arrive. Otherwise the read stops at the end offsets that it found at the
    /// start.
    bool follow = false;
    /// Leaves out the records of this time or later.
    std::optional<std::int64_t> untilMs;
    /// With `untilMs`: reads each log to its end, and not only until its records have been too late for long.
    bool scanToEnd = false;
    std::optional<std::int64_t> maxMatches;
    Isolation isolation = Isolation::Committed;
    Query query;
    /// If the query has a key, only the partition that this partitioner picks for the key is read.
    const Partitioner* keyPartitioner = nullptr;
    std::function<TopicFormats(const QString& topic)> formatsOf = [](const QString&) { return TopicFormats(); };
    std::shared_ptr<SchemaRegistry> registry;
    /// Narrow each partition's range further. `untilOffset` is exclusive.
    std::int64_t fromOffset = 0;
    std::int64_t untilOffset = OffsetRange::endless;
    /// Gives only each key's last record in the range, once all of the range has been read.
    bool latestOfEachKey = false;
};

/// Parses a list such as `0, 3, 8-11`.
Result<QList<int>> parsePartitions(const QString& text);

} // namespace topicscope
