#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace topicscope {

/// A null key and an empty one are different keys.
using Key = std::optional<std::string_view>;

/// Valid only while it is being visited.
struct RecordView {
    int partition = 0;
    std::int64_t offset = 0;
    /// Milliseconds since the epoch; negative if the record has none.
    std::int64_t timestamp = -1;
    Key key;
    std::optional<std::string_view> value;
};

using RecordVisitor = std::function<bool(const RecordView&)>;

struct OffsetRange {
    int partition = 0;
    std::int64_t from = 0;
    /// Not included.
    std::int64_t to = 0;
};

} // namespace topicscope
