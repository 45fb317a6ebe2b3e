#pragma once

#include "models/diagnosis/writers.h"

namespace topicscope {

/// An explanation of how load is spread over a topic's partitions.
struct Cause {
    enum class Kind {
        TooFewRecords,
        Even,
        HotKey,
        TooFewKeys,
        StickyBatches,
        UnwrittenPartitions,
        Grown,
        Unexplained,
        LargeRecords
    };

    Kind kind = Kind::Even;
    /// A sentence, with its evidence.
    QString statement;
    /// What would help, and whether more partitions would.
    QString advice;

    [[nodiscard]] bool isFault() const { return kind > Kind::Even; }
    [[nodiscard]] bool isAboutKeys() const
    {
        return kind == Kind::HotKey || kind == Kind::TooFewKeys || kind == Kind::LargeRecords;
    }
};

/// The command line's names for Cause::Kind, in enum order.
inline const QStringList causeNames{"too-few-records",      "even",  "hot-key",     "too-few-keys", "sticky-batches",
                                    "unwritten-partitions", "grown", "unexplained", "large-records"};

/// Returns at least one cause, the main cause first.
std::vector<Cause> findCauses(const TopicSample& sample, const KeyCensus& census, const Authorship& authorship);

/// Whether only the first partitions are ever written, whatever the key, as with Flink's `fixed` partitioner.
bool looksPinned(const TopicSample& sample, const KeyCensus& census, const Authorship& authorship);

} // namespace topicscope
