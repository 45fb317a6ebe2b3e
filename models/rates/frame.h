#pragma once

#include "models/cluster/metadata.h"
#include "models/cluster/offsets.h"

#include <limits>
#include <memory>
#include <span>

namespace topicscope {

constexpr float unknownRate = std::numeric_limits<float>::quiet_NaN();

/// Where each topic's partitions lie in the flat arrays of a frame. Frames share one until the topics change.
struct Layout {
    struct Entry {
        QString topic;
        QString id;
        int first = 0;
        int count = 0;

        template <class Value>
        [[nodiscard]] std::span<const Value> of(const std::vector<Value>& values) const
        {
            return std::span(values).subspan(first, count);
        }
        bool operator==(const Entry&) const = default;
    };

    /// Sorted by name.
    std::vector<Entry> topics;
    int partitionCount = 0;

    static Layout of(const Metadata& metadata);
    [[nodiscard]] const Entry* find(const QString& topic) const;
    /// Much quicker for topics that are asked for in order. Begin with a hint of 0.
    [[nodiscard]] const Entry* find(const QString& topic, size_t& hint) const;
    bool operator==(const Layout&) const = default;
};

/// The rate of every partition over one stretch of time, in records or bytes a second. Never changed once shared.
struct Frame {
    /// Milliseconds since the epoch.
    qint64 endMs = 0;
    qint64 spanMs = 0;
    std::shared_ptr<const Layout> layout;
    std::vector<float> rates;

    /// Empty for a topic that this frame does not have.
    [[nodiscard]] std::span<const float> topic(const QString& name) const;
    [[nodiscard]] std::span<const float> topic(const QString& name, size_t& hint) const;
};

/// A frame with the numbers behind it, which history does not keep.
struct Sample {
    std::shared_ptr<const Frame> frame;
    /// End offsets or counts of records, or unknownOffset.
    std::vector<std::int64_t> ends;
    /// Offsets gained since the partition's last known sample, or unknownOffset.
    std::vector<std::int64_t> records;
    /// Null and empty unless the brokers count.
    std::shared_ptr<const Frame> byteFrame;
    std::vector<Counters> counters;

    /// Empty for a topic that this sample does not have.
    [[nodiscard]] std::span<const Counters> countersOf(const QString& topic) const;
};

/// An empty id is one not read yet, and matches any.
inline bool sameTopicId(const QString& left, const QString& right)
{
    return left.isEmpty() || right.isEmpty() || left == right;
}

} // namespace topicscope
