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

/// Where a rate comes from: polls while the connection was open, offsets looked up by timestamp, or the history on
/// disk.
enum class RateSource { Live, Timestamps, History };

/// The rate of every partition over one interval, in records or bytes per second. Immutable once shared.
struct Frame {
    /// Milliseconds since the epoch.
    qint64 endMs = 0;
    qint64 spanMs = 0;
    std::shared_ptr<const Layout> layout;
    std::vector<float> rates;
    RateSource source = RateSource::Live;

    [[nodiscard]] qint64 startMs() const { return endMs - spanMs; }
    /// Empty for a topic that this frame does not have.
    [[nodiscard]] std::span<const float> topic(const QString& name) const;
    [[nodiscard]] std::span<const float> topic(const QString& name, size_t& hint) const;
};

/// A frame and the raw readings behind it. History keeps only the frame.
struct Sample {
    std::shared_ptr<const Frame> frame;
    /// End offsets or counts of records, or unknownOffset.
    std::vector<std::int64_t> ends;
    /// Offsets gained since the partition's last known sample, or unknownOffset.
    std::vector<std::int64_t> records;
    /// `byteFrame` is null and `counters` is empty unless the brokers report counters.
    std::shared_ptr<const Frame> byteFrame;
    std::vector<Counters> counters;
    /// The broker's error, if any, for each unknown end offset. Empty if there are no such errors.
    std::vector<std::shared_ptr<const Error>> errors;
    /// The last read time of each topic that this sweep skipped. Such a topic repeats its previous figures.
    QHash<QString, Clock::time_point> heldSince;
    /// Whether any broker answered in this sweep. Repeated figures do not count.
    bool answered = false;

    /// Null if the sample has no errors.
    [[nodiscard]] const Error* firstError() const;

    /// Empty for a topic that this sample does not have.
    [[nodiscard]] std::span<const Counters> countersOf(const QString& topic) const;
};

/// An empty id has not been read yet, and matches any id.
inline bool sameTopicId(const QString& left, const QString& right)
{
    return left.isEmpty() || right.isEmpty() || left == right;
}

} // namespace topicscope
