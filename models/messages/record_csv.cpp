#include "models/messages/record_csv.h"

#include "models/base/bytes.h"
#include "models/base/csv.h"
#include "models/formats/numbers.h"
#include "models/messages/record_json.h"
#include "models/messages/scan_request.h"

namespace topicscope {
namespace {

void appendCell(std::string& out, std::string_view text)
{
    const QByteArray cell = csvCell(toText(text));
    out.append(cell.constData(), cell.size()).push_back(',');
}

/// Appends the cell, and returns the name of its encoding: null, base64, escaped or text.
const char* appendBytes(std::string& out, Bytes bytes)
{
    if (!bytes) {
        out += ',';
        return "null";
    }
    const bool printable = isPrintable(*bytes);
    const std::string text = printable ? std::string(*bytes) : toBase64(*bytes);
    appendCell(out, text);
    if (!printable) {
        return "base64";
    }
    return spreadsheetText(toText(text.substr(0, 1))).size() > 1 ? "escaped" : "text";
}

} // namespace

const std::string_view recordCsvHeader =
    "topic,partition,offset,timestamp,key,value,headers,key_form,value_form,key_decoded,value_decoded,version\n";

void appendCsvRow(std::string& out, const QString& topic, const RecordView& record, const Codecs& codecs)
{
    appendCell(out, topic.toStdString());
    QString time = record.timestamp < 0 ? "none" : timeText(record.timestamp, Qt::UTC);
    time = time.contains(' ') ? time.replace(' ', 'T') + 'Z' : time;
    out += std::to_string(record.partition) + ',' +
           (record.id.valid() ? record.id.text().toStdString() : std::to_string(record.offset)) + ',' +
           time.toStdString() + ',';
    const std::string keyForm = appendBytes(out, record.key);
    const std::string valueForm = appendBytes(out, record.value);
    std::string headers;
    appendHeadersJson(headers, record.headers);
    appendCell(out, record.headers.empty() ? "" : headers);
    out += keyForm + ',' + valueForm + ',';
    appendCell(out, decodedText(record.key, record, *codecs.key).value_or(""));
    appendCell(out, decodedText(record.value, record, *codecs.value).value_or(""));
    out += "1\n";
}

Result<CsvRecordColumns> CsvRecordColumns::find(const CsvShape& shape, const QString& keyColumn,
                                                const QString& valueColumn)
{
    const QStringList names{keyColumn.isEmpty() ? "key" : keyColumn,
                            valueColumn.isEmpty() ? "value" : valueColumn,
                            keyColumn.isEmpty() ? "key_form" : "",
                            valueColumn.isEmpty() ? "value_form" : "",
                            "headers",
                            "timestamp",
                            "partition",
                            "offset"};
    CsvRecordColumns result;
    for (int part = 0; part < PartCount; ++part) {
        const QList<int> found = shape.columnsNamed(names[part]);
        if (found.size() > 1 || (found.isEmpty() && (part == ValuePart || (part == KeyPart && !keyColumn.isEmpty())))) {
            return fail(ErrorKind::InvalidInput,
                        QString(found.isEmpty() ? "No column is named '%1'." : "Several columns are named '%1'.")
                            .arg(names[part]),
                        "The header seems to be: " + shape.names.join(", ").left(300),
                        "Name the columns that hold the key and the value.");
        }
        result.m_columns[part] = found.value(0, -1);
    }
    const QStringList known = names + QStringList{"", "topic", "key_decoded", "value_decoded", "version"};
    result.m_unused = shape.names;
    result.m_unused.removeIf(
        [&](const QString& name) { return std::ranges::any_of(known, std::bind_front(sameColumnName, name)); });
    return result;
}

size_t CsvRecordColumns::width() const
{
    return std::ranges::max(m_columns) + 1;
}

Result<OwnedBytes> CsvRecordColumns::bytesOf(const CsvRow& row, Part part, Part form) const
{
    if (m_columns[part] < 0) {
        return std::nullopt;
    }
    const std::string& cell = row[m_columns[part]];
    const QByteArray word = m_columns[form] < 0 ? "" : borrowed(row[m_columns[form]]).trimmed().toLower();
    if (!isUtf8(cell)) {
        return invalid("It is not UTF-8 text.", "Save the file as UTF-8.");
    }
    if (word.isEmpty() || word == "text") {
        // Without a named encoding, an empty key cell means a null key.
        return word.isEmpty() && cell.empty() && part == KeyPart ? OwnedBytes() : cell;
    }
    if (word == "null" && cell.empty()) {
        return std::nullopt;
    }
    std::string plain = cell.substr(cell.starts_with('\'') ? 1 : 0);
    if (word == "escaped") {
        return plain;
    }
    if (word == "base64") {
        return fromBase64(plain);
    }
    if (word == "null") {
        return invalid(QString("The %1 is marked null, but holds '%2'.")
                           .arg(part == KeyPart ? "key" : "value", toText(cell).left(40)));
    }
    return invalid(QString("The encoding '%1' is not text, escaped, base64 or null.").arg(QString(word.left(40))));
}

Result<Draft> CsvRecordColumns::parse(const CsvRow& row) const
{
    const auto text = [&](Part part) {
        return m_columns[part] < 0 ? QString() : toText(row[m_columns[part]]).trimmed();
    };
    const QString time = text(Timestamp).toLower();
    auto key = bytesOf(row, KeyPart, KeyForm);
    auto value = bytesOf(row, ValuePart, ValueForm);
    auto headers = text(Headers).isEmpty() ? std::vector<Header>() : parseHeadersJson(row[m_columns[Headers]]);
    const auto timestamp =
        time.isEmpty() || time == "none" || time == "-1" ? noTimestamp : parseTime(text(Timestamp), Qt::UTC);
    if (const auto error = firstError(key, value, headers, timestamp)) {
        return Failure(*error);
    }
    Draft draft{std::move(*key), std::move(*value), std::move(*headers),
                time.isEmpty() ? std::nullopt : std::optional(*timestamp)};
    draft.formerOffset = exactInteger<std::int64_t>(text(OffsetPart).toStdString());
    if (bool isNumber = false; !text(PartitionPart).isEmpty()) {
        draft.partition = text(PartitionPart).toInt(&isNumber);
        if (!isNumber) {
            return invalid(QString("The partition '%1' is not a whole number.").arg(text(PartitionPart).left(40)));
        }
    }
    return draft;
}

} // namespace topicscope
