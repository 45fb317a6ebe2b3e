#include "models/tables/copy_tables.h"

#include "models/tables/record_cells.h"

namespace topicscope {

std::vector<SentRow> sentRows(const std::vector<Record>& records, const Codecs& codecs, const Masks& masks)
{
    std::vector<SentRow> rows;
    for (const Record& record : records) {
        const Masks::Shown shown = masks.apply(std::make_shared<const Record>(record), codecs);
        QStringList names;
        std::ranges::transform(record.headers, std::back_inserter(names),
                               [](const Header& header) { return toText(header.name).left(100); });
        rows.push_back({static_cast<int>(rows.size()), shortName(record.topic), record.partition, record.timestamp,
                        RecordContentColumn{Part::Key}.cell(shown), RecordContentColumn{Part::Value}.cell(shown),
                        names.mid(0, 50).join(", ")});
    }
    return rows;
}

std::vector<Column<SentRow>> sentColumns(const Dialect& dialect)
{
    const auto time = [](const SentRow& row) {
        return row.timestamp < 0 ? Cell{"when sent", Tone::Muted} : Cell{timeText(row.timestamp, Qt::LocalTime)};
    };
    return {textColumn<SentRow>("To topic", 15, &SentRow::topic),
            partitionColumn<SentRow>(&SentRow::partition),
            {"Time", 23, time},
            {"Key", 13, &SentRow::keyPreview},
            {.title = "Value", .width = -16, .cell = &SentRow::valuePreview, .elide = Qt::ElideRight},
            sentenceColumn<SentRow>(dialect.text(Phrase::Headers), 16, &SentRow::headers)};
}

std::vector<LetterGroupRow> letterGroupRows(const CopyStatus& status)
{
    std::vector<LetterGroupRow> rows;
    rows.reserve(status.letterGroups.size());
    for (const auto& [group, records] : status.letterGroups) {
        rows.push_back({group, records});
    }
    std::ranges::stable_sort(rows, std::greater(), &LetterGroupRow::records);
    return rows;
}

std::vector<Column<LetterGroupRow>> letterGroupColumns()
{
    using Row = LetterGroupRow;
    return {textColumn<Row>(
                "Exception", -30,
                [](const Row& row) { return row.group.exception.isEmpty() ? "(not given)" : row.group.exception; }),
            textColumn<Row>("Original topic", -10, [](const Row& row) { return row.group.topic; }),
            countColumn<Row>("Records", 11, &Row::records)};
}

std::vector<Column<FieldChange>> fieldChangeColumns()
{
    using Kind = FieldChange::Kind;
    const auto side = [](const QString& title, std::optional<QString> FieldChange::* member) {
        const auto cell = [member](const FieldChange& change) {
            const QString text = (change.*member).value_or(format::unknown);
            return Cell{text.left(300), change.kind() == Kind::Same || !(change.*member) ? Tone::Muted : Tone::Normal,
                        text.left(2000)};
        };
        return Column<FieldChange>{.title = title, .width = -14, .cell = cell, .elide = Qt::ElideRight};
    };
    const auto kind = [](const FieldChange& change) {
        return std::array{Cell{}, Cell{"≠ changed", Tone::Warning}, Cell{"+ added", Tone::Good},
                          Cell{"− removed", Tone::Warning}}
            .at(static_cast<size_t>(change.kind()));
    };
    return {textColumn<FieldChange>("Field", 22, &FieldChange::field),
            {"Change", 13, kind},
            side("Before", &FieldChange::before),
            side("After", &FieldChange::after)};
}

} // namespace topicscope
