#pragma once

#include "models/lab/record_content.h"

#include <QStringList>

#include <string>
#include <vector>

namespace topicscope {

/// The keys of a run of records. Each distinct key is stored once, so it is also hashed once.
class KeyStream {
public:
    /// Returns the key's index. The caller must not add a key twice.
    std::uint32_t addKey(Key key);
    void addRecord(std::uint32_t keyIndex);
    /// Adds a note that tells the user how ambiguous input was interpreted.
    void addNote(const QString& note) { m_notes.append(note); }
    void setContents(std::shared_ptr<const Contents> contents) { m_contents = std::move(contents); }

    /// Null unless the records are real ones.
    [[nodiscard]] const Contents* contents() const { return m_contents.get(); }
    [[nodiscard]] size_t keyCount() const { return m_ends.size(); }
    [[nodiscard]] size_t keyBytes() const { return m_bytes.size(); }
    [[nodiscard]] bool hasNullKey() const { return m_nullIndex.has_value(); }
    /// Each record's key index, in sending order.
    [[nodiscard]] const std::vector<std::uint32_t>& records() const { return m_records; }
    /// How many records each key has.
    [[nodiscard]] const std::vector<std::uint32_t>& weights() const { return m_weights; }
    [[nodiscard]] const QStringList& notes() const { return m_notes; }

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
    std::vector<std::uint32_t> m_weights;
    std::optional<size_t> m_nullIndex;
    std::vector<std::uint32_t> m_records;
    std::shared_ptr<const Contents> m_contents;
    QStringList m_notes;
};

/// Formats a key for a label: text in quotes, other bytes as hex, truncated if long.
QString keyText(Key key);

} // namespace topicscope
