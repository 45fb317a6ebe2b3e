#pragma once

#include "models/diagnosis/writers.h"

namespace topicscope {

/// Why the load lies as it does.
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
};

/// In the order of the values, for the command line.
inline const QStringList causeNames{"too-few-records",      "even",  "hot-key",     "too-few-keys", "sticky-batches",
                                    "unwritten-partitions", "grown", "unexplained", "large-records"};

/// The main one first. Never empty.
std::vector<Cause> findCauses(const TopicSample& sample, const KeyCensus& census, const Authorship& authorship);

/// Only the first partitions are written, all along and whatever the key, as by Flink's `fixed` partitioner.
bool looksPinned(const TopicSample& sample, const KeyCensus& census, const Authorship& authorship);

} // namespace topicscope
