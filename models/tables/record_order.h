#pragma once

#include "models/tables/record_table.h"

namespace topicscope {

/// The rows' positions in their order by one of a RecordTable's fixed sections. The sort is stable.
std::vector<int> orderBySection(const std::deque<RecordTable::Row>& rows, int section, Qt::SortOrder order);
/// The same by a field, with numbers by their value and before any text. Decodes each record.
std::vector<int> orderByField(const std::deque<RecordTable::Row>& rows, const QHash<QString, Codecs>& codecs,
                              const RecordField& field, Qt::SortOrder order, const std::stop_token& stop);

} // namespace topicscope
