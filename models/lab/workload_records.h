#pragma once

#include "models/lab/scenario.h"

namespace topicscope {

/// The value, the headers and the size of each of a workload's records. Sampled records have their own. Others take
/// the scenario's templates and its value size. The scenario and the keys must outlive this object.
class WorkloadRecords {
public:
    WorkloadRecords(const Scenario& scenario, const KeyStream& keys);

    [[nodiscard]] Key keyOf(size_t record) const { return m_keys.key(m_keys.records()[record]); }
    [[nodiscard]] SharedContent contentOf(size_t record) const;
    /// The bytes of the key, the value and the headers.
    [[nodiscard]] std::int64_t bytesOf(size_t record) const
    {
        const size_t content =
            m_keys.contents() ? (*m_keys.contents())[record]->size() : m_scenario.workload.valueBytes;
        return static_cast<std::int64_t>(content + keyOf(record).value_or("").size());
    }
    /// What the record adds to a load: its bytes if the scenario weighs by bytes, or else 1.
    [[nodiscard]] std::int64_t weightOf(size_t record) const { return m_scenario.weighByBytes ? bytesOf(record) : 1; }

private:
    /// Literal text, `{key}` and `{i}`, in order.
    using Template = std::vector<std::string>;

    static Template parse(const QString& text);
    [[nodiscard]] std::string fill(const Template& parts, size_t record) const;

    const Scenario& m_scenario;
    const KeyStream& m_keys;
    Template m_value;
    std::vector<std::pair<std::string, Template>> m_headers;
};

} // namespace topicscope
