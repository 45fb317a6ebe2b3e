#include "models/lab/workload_records.h"

#include <QRegularExpression>

namespace topicscope {

WorkloadRecords::WorkloadRecords(const Scenario& scenario, const KeyStream& keys)
    : m_scenario(scenario), m_keys(keys), m_value(parse(scenario.script.value))
{
    for (const QString& header : scenario.script.headers.split(',')) {
        if (!header.trimmed().isEmpty()) {
            m_headers.emplace_back(header.section('=', 0, 0).trimmed().toStdString(),
                                   parse(header.section('=', 1).trimmed()));
        }
    }
}

WorkloadRecords::Template WorkloadRecords::parse(const QString& text)
{
    static const QRegularExpression aroundBlanks(R"((?=\{(?:key|i)\})|(?<=\{key\}|\{i\}))");
    Template parts;
    for (const QString& part : text.split(aroundBlanks, Qt::SkipEmptyParts)) {
        parts.push_back(part.toStdString());
    }
    return parts;
}

std::string WorkloadRecords::fill(const Template& parts, size_t record) const
{
    const Key key = keyOf(record);
    std::string filled;
    for (const std::string& part : parts) {
        if (part == "{i}") {
            filled += std::to_string(record);
        } else if (part != "{key}") {
            filled += part;
        } else if (!key || (m_scenario.workload.keyEncodingName() == "utf8" && isUtf8(*key))) {
            filled += key.value_or("null");
        } else {
            // Binary keys are spelled as JavaScript spells their Uint8Array.
            for (const char* separator = ""; const unsigned char byte : *key) {
                filled += std::exchange(separator, ",") + std::to_string(byte);
            }
        }
    }
    return filled;
}

SharedContent WorkloadRecords::contentOf(size_t record) const
{
    if (m_keys.contents()) {
        return (*m_keys.contents())[record];
    }
    RecordContent content{fill(m_value, record)};
    for (const auto& [name, value] : m_headers) {
        content.headers.push_back({name, fill(value, record)});
    }
    return std::make_shared<const RecordContent>(std::move(content));
}

} // namespace topicscope
