#pragma once

#include "models/cluster/layout.h"
#include "models/cluster/metadata.h"
#include "models/cluster/offsets.h"

#include <QHash>

#include <limits>
#include <memory>
#include <span>

namespace topicscope {

constexpr float unknownRate = std::numeric_limits<float>::quiet_NaN();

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
    /// The broker's reason for each unknown end that has one. Empty if there is no such end.
    std::vector<std::shared_ptr<const Error>> errors;
    /// When each topic was last read that had no turn in this sweep, and so repeats its last figures.
    QHash<QString, Clock::time_point> heldSince;

    /// The first of the errors. Null if there is none.
    [[nodiscard]] const Error* firstError() const;

    /// Empty for a topic that this sample does not have.
    [[nodiscard]] std::span<const Counters> countersOf(const QString& topic) const;
};

/// An empty id is one not read yet, and matches any.
inline bool sameTopicId(const QString& left, const QString& right)
{
    return left.isEmpty() || right.isEmpty() || left == right;
}

} // namespace topicscope
