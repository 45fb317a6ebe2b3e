#pragma once

#include "models/cluster/limits.h"
#include "models/cluster/producer.h"

namespace topicscope {

/// A record that is yet to be sent.
struct Draft {
    OwnedBytes key;
    OwnedBytes value;
    std::vector<Header> headers;
    /// If absent, the time of sending is used.
    std::optional<std::int64_t> timestamp;
    /// The partition recorded in the imported file, if any.
    std::optional<int> partition;
    std::int64_t eventTime = noTimestamp;
    /// The offset recorded in the imported file, if any. It is never sent.
    std::optional<std::int64_t> formerOffset;

    bool operator==(const Draft& other) const
    {
        return std::tie(key, value, headers, timestamp, partition, eventTime) ==
               std::tie(other.key, other.value, other.headers, other.timestamp, other.partition, other.eventTime);
    }
};

} // namespace topicscope
