#pragma once

#include "models/base/csv_reader.h"
#include "models/formats/codec.h"
#include "models/messages/draft.h"

#include <array>

namespace topicscope {

/// Lossless conversion between records and CSV rows. docs/formats.md describes the format.

extern const std::string_view recordCsvHeader;
void appendCsvRow(std::string& out, const QString& topic, const RecordView& record, const Codecs& codecs);

/// Which of a file's columns hold the parts of a record.
class CsvRecordColumns {
public:
    /// An empty `keyColumn` means the column `key`, which is optional. An empty `valueColumn` means `value`.
    static Result<CsvRecordColumns> find(const CsvShape& shape, const QString& keyColumn, const QString& valueColumn);

    /// How many cells a row needs.
    [[nodiscard]] size_t width() const;
    /// The columns that are not imported, except the columns that an export adds.
    [[nodiscard]] const QStringList& unused() const { return m_unused; }
    [[nodiscard]] Result<Draft> parse(const CsvRow& row) const;

private:
    enum Part { KeyPart, ValuePart, KeyForm, ValueForm, Headers, Timestamp, PartitionPart, OffsetPart, PartCount };

    [[nodiscard]] Result<OwnedBytes> bytesOf(const CsvRow& row, Part part, Part form) const;

    /// -1 for a part that the file lacks.
    std::array<int, PartCount> m_columns{};
    QStringList m_unused;
};

} // namespace topicscope
