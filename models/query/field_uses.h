#pragma once

#include "models/query/columns.h"
#include "models/query/tokens.h"

namespace topicscope::sql {

/// An expression such as `o.value ->> 'status'`, which a hidden column can stand for.
struct FieldUse {
    /// The tokens of the expression.
    qsizetype start = 0;
    qsizetype end = 0;
    /// The column, with the table's name or alias if the expression had one.
    QString replacement;
    int column = 0;
    bool qualified = false;
};

/// Adds each field to `columns`. It goes by the text alone, so `value` may turn out to be another table's column.
std::vector<FieldUse> findFieldUses(const Tokens& tokens, Columns& columns);
/// Has each subquery that passes one topic's key, value or headers on also pass on the hidden columns of these uses.
/// The tokens keep their places.
Tokens withFieldsPassedOn(Tokens tokens, const std::vector<FieldUse>& uses, const Columns& columns,
                          const QStringList& topics);
/// Whether the statement still takes a field out of a whole `value`, once those uses are replaced.
bool picksFromValue(const Tokens& tokens, const std::vector<FieldUse>& replaced);
/// The uses must be in the order of the text.
QString withReplacements(const Tokens& tokens, const std::vector<FieldUse>& uses);

} // namespace topicscope::sql
