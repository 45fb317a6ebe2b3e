#pragma once

#include "models/base/csv_reader.h"
#include "models/formats/codec.h"
#include "models/messages/draft.h"

#include <array>

namespace topicscope {

/// A record as a row of CSV, and back, without loss. docs/formats.md describes it.

extern const std::string_view recordCsvHeader;
void appendCsvRow(std::string& out, const QString& topic, const RecordView& record, const Codecs& codecs);

/// Which of a file's columns hold the parts of a record.
class CsvRecordColumns {
public:
    /// An empty name stands for `key`, which may be missing, or `value`.
    static Result<CsvRecordColumns> find(const CsvShape& shape, const QString& keyColumn, const QString& valueColumn);

    /// How many cells a row needs.
    [[nodiscard]] size_t width() const;
    /// The columns that are not imported, but for those that an export adds.
    [[nodiscard]] const QStringList& unused() const { return m_unused; }
    [[nodiscard]] Result<Draft> parse(const CsvRow& row) const;

private:
    enum Part { KeyPart, ValuePart, KeyForm, ValueForm, Headers, Timestamp, PartitionPart, PartCount };

    [[nodiscard]] Result<OwnedBytes> bytesOf(const CsvRow& row, Part part, Part form) const;

    /// -1 for a part that the file lacks.
    std::array<int, PartCount> m_columns{};
    QStringList m_unused;
};

} // namespace topicscope
