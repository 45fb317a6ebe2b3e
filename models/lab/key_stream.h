#pragma once

#include "models/cluster/producer.h"

#include <string>
#include <vector>

namespace topicscope {

/// The keys of a run of records. Each distinct key is stored once, so it is also hashed once.
class KeyStream {
public:
    /// Returns the key's index. The caller adds no key twice.
    std::uint32_t addKey(Key key);
    void addRecord(std::uint32_t keyIndex) { m_records.push_back(keyIndex); }

    [[nodiscard]] size_t keyCount() const { return m_ends.size(); }
    [[nodiscard]] size_t keyBytes() const { return m_bytes.size(); }
    /// Each record's key index, in sending order.
    [[nodiscard]] const std::vector<std::uint32_t>& records() const { return m_records; }

    [[nodiscard]] Key key(size_t index) const
    {
        if (index == m_nullIndex) {
            return std::nullopt;
        }
        const size_t start = index == 0 ? 0 : m_ends[index - 1];
        return std::string_view(m_bytes.data() + start, m_ends[index] - start);
    }

private:
    std::string m_bytes;
    std::vector<std::uint32_t> m_ends;
    std::optional<size_t> m_nullIndex;
    std::vector<std::uint32_t> m_records;
};

} // namespace topicscope
