#pragma once

#include "models/lab/record_content.h"

#include <stop_token>

namespace topicscope {

namespace limits {
/// How many fields and headers are considered as keys, how deep they may lie, and how long their values may be.
constexpr size_t keyFields = 500;
constexpr int keyFieldDepth = 8;
constexpr size_t keyFieldBytes = 256;
} // namespace limits

/// One field's or header's value in each record that has it. Null, an object and an array count as missing.
class KeyField {
public:
    explicit KeyField(QString path) : m_path(std::move(path)) {}

    /// Records must come in order. A record's second value is ignored.
    void add(std::uint32_t record, std::string_view value);

    /// `$.field` or `header:name`.
    [[nodiscard]] const QString& path() const { return m_path; }
    [[nodiscard]] size_t size() const { return m_records.size(); }
    [[nodiscard]] std::uint32_t record(size_t index) const { return m_records[index]; }
    [[nodiscard]] std::string_view value(size_t index) const
    {
        const size_t start = index == 0 ? 0 : m_ends[index - 1];
        return {m_bytes.data() + start, m_ends[index] - start};
    }

private:
    QString m_path;
    std::string m_bytes;
    std::vector<std::uint32_t> m_records;
    std::vector<std::uint32_t> m_ends;
};

struct KeyFields {
    std::vector<KeyField> fields;
    /// What was left out, and why.
    QStringList notes;
};

/// Finds every header, and every field outside arrays.
KeyFields readKeyFields(const Contents& contents, const std::stop_token& stop);
/// Reads one `$.field` or `header:name`. Fails if no record has it.
Result<KeyField> readKeyField(const Contents& contents, const QString& path, const std::stop_token& stop);

/// What a user may type for a key, in its parts.
struct KeyPath {
    /// Whether today's key comes first.
    bool joined = false;
    /// `$.field` or `header:name`. Empty for today's key alone.
    QString field;

    /// Also takes `field` for `$.field`.
    static Result<KeyPath> parse(const QString& typed);
    [[nodiscard]] QString text() const { return (joined ? "key+" : "") + field; }
};

} // namespace topicscope
