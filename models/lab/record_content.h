#pragma once

#include "models/cluster/record.h"

#include <memory>

namespace topicscope {

/// What a record holds besides its key.
struct RecordContent {
    OwnedBytes value;
    std::vector<Header> headers;
    /// The value as its topic's format shows it. Absent if that is the value itself, or if it could not be decoded.
    OwnedBytes decoded;

    /// The bytes of the value and the headers.
    [[nodiscard]] size_t size() const
    {
        size_t bytes = value ? value->size() : 0;
        for (const Header& header : headers) {
            bytes += header.name.size() + (header.value ? header.value->size() : 0);
        }
        return bytes;
    }

    bool operator==(const RecordContent&) const = default;
};

using SharedContent = std::shared_ptr<const RecordContent>;
/// One for each record. A sampled record that stands for several is repeated, as the same pointer.
using Contents = std::vector<SharedContent>;

} // namespace topicscope
