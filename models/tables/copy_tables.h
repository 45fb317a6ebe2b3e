#pragma once

#include "models/copy/copy.h"
#include "models/messages/record_changes.h"
#include "models/tables/row_table.h"

/// The tables of the dialogs that send records on, and that compare them.
namespace topicscope {

/// A record as it would be sent.
struct SentRow {
    int position = 0;
    QString topic;
    int partition = 0;
    std::int64_t timestamp = noTimestamp;
    Cell keyPreview;
    Cell valuePreview;
    QString headers;

    [[nodiscard]] QString key() const { return QString::number(position); }
};

/// Decodes.
std::vector<SentRow> sentRows(const std::vector<Record>& records, const Codecs& codecs, const Masks& masks);
std::vector<Column<SentRow>> sentColumns(const Dialect& dialect);

struct LetterGroupRow {
    LetterGroup group;
    std::int64_t records = 0;

    [[nodiscard]] QString key() const { return group.exception + '\n' + group.topic; }
};

/// The largest group comes first.
std::vector<LetterGroupRow> letterGroupRows(const CopyStatus& status);
std::vector<Column<LetterGroupRow>> letterGroupColumns();

std::vector<Column<FieldChange>> fieldChangeColumns();

} // namespace topicscope
