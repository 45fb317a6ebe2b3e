#pragma once

#include "models/base/error.h"

#include <functional>
#include <string_view>

namespace topicscope {

/// Visits one column's cells. A column is a header's name in any letter case, or a number from 1 where there is no
/// header. The separator is the comma, semicolon, tab or bar that gives that header. Rows above the header and empty
/// rows are passed over.
Result<> readCsvColumn(const QByteArray& utf8, const QString& column,
                       const std::function<Result<>(std::string_view cell, qint64 line)>& visit);

} // namespace topicscope
