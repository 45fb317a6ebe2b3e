#pragma once

#include "models/formats/masks.h"
#include "models/messages/matcher.h"

namespace topicscope {

namespace limits {
constexpr int fieldColumns = 30;
/// How many field names are offered for one table of records.
constexpr int offeredFields = 500;
} // namespace limits

/// A part of a record that can be a column: `$.path` in the value, `header:NAME`, or a dead letter's `exception`.
class RecordField {
public:
    static inline const QString exceptionId = "exception";

    explicit RecordField(QString id);
    static RecordField ofHeader(std::string_view name);

    [[nodiscard]] const QString& id() const { return m_id; }
    [[nodiscard]] QString title() const;
    [[nodiscard]] bool inValue() const { return m_id.startsWith('$'); }
    /// Absent if the record lacks the field. An object or an array comes as its JSON, in `text`. May decode the value.
    [[nodiscard]] std::optional<Json> valueIn(const Record& record, const Codecs& codecs) const;
    /// The search for the records in which the field has this value.
    [[nodiscard]] Query searchFor(const Json& value) const;

    bool operator==(const RecordField& other) const { return m_id == other.m_id; }

private:
    QString m_id;
    JsonPath m_path;
    std::string m_header;
};

/// The ids of the records' fields and headers, in the order in which they appear. `[*]` stands for an array's items.
/// Decodes each record.
QStringList fieldsOf(const std::vector<std::shared_ptr<const Record>>& records, const QHash<QString, Codecs>& codecs,
                     const std::stop_token& stop);

/// A regular expression that finds the value as a whole word, wherever a record has it.
QString wholeWordPattern(const QString& value);

} // namespace topicscope
