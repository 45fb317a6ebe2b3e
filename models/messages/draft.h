#pragma once

#include "models/cluster/producer.h"

namespace topicscope {

namespace limits {
constexpr int recordBytes = 32 << 20;
} // namespace limits

/// A record that is yet to be sent.
struct Draft {
    OwnedBytes key;
    OwnedBytes value;
    std::vector<Header> headers;
    /// The time of sending if absent.
    std::optional<std::int64_t> timestamp;
    /// Where a file says that it came from.
    std::optional<int> partition;
    std::int64_t eventTime = noTimestamp;

    bool operator==(const Draft&) const = default;
};

} // namespace topicscope
