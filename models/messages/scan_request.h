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

/// One topic by its name, or those whose whole name matches one regular expression and not another.
struct TopicChoice {
    QString name;
    QString include;
    QString exclude;

    /// Patterns leave internal topics out.
    [[nodiscard]] Result<std::vector<Topic>> select(const Metadata& metadata) const;
};

/// By its full name or its short one.
bool matchesTopic(const QRegularExpression& pattern, const QString& topic);
/// Joins a comma list of regular expressions into one.
QString anyOfList(QString list);

struct ScanStart {
    enum class Kind { Beginning, Newest, Offset, Time, End };

    Kind kind = Kind::Beginning;
    /// A count of records, an offset, or milliseconds since the epoch.
    std::int64_t value = 0;
    /// In place of an offset.
    std::optional<MessageId> id;
};

struct ScanRequest {
    TopicChoice topics;
    /// All of them if empty.
    QList<int> partitions;
    ScanStart start;
    /// Goes on as records arrive. Otherwise the read stops at the end as it was when it began.
    bool follow = false;
    /// Each partition stops before its first record of this time or later.
    std::optional<std::int64_t> untilMs;
    std::optional<std::int64_t> maxMatches;
    Isolation isolation = Isolation::Committed;
    Query query;
    /// With a key in the query: reads only the partition in which this partitioner puts it.
    const Partitioner* keyPartitioner = nullptr;
    std::function<TopicFormats(const QString& topic)> formatsOf = [](const QString&) { return TopicFormats(); };
    std::shared_ptr<SchemaRegistry> registry;
};

/// Parses such as `0, 3, 8-11`.
Result<QList<int>> parsePartitions(const QString& text);

} // namespace topicscope
