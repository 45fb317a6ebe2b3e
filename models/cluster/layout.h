#pragma once

#include "models/cluster/metadata.h"

#include <span>

namespace topicscope {

/// Where each topic's partitions lie in a flat array that holds one value for each partition.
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
    /// Like `find`, but much faster when topics are looked up in order. Start with a hint of 0.
    [[nodiscard]] const Entry* find(const QString& topic, size_t& hint) const;
    bool operator==(const Layout&) const = default;
};

} // namespace topicscope
